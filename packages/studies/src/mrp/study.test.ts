import { Outcome } from "@hstar/study";
import { expect, test } from "vitest";
import { mrp } from "./study.ts";
import { LIMITS } from "./testing/processes.ts";

const VARIANTS = ["td", "monte-carlo"].map((estimator) => ({ estimator, options: {} }));

function requestOf(parameters, targets = null) {
  const all = { trajectories: 1, sampling: "paths", noise: "uniform", ...parameters };
  const resolution = mrp.resolve({ parameters: all, variants: VARIANTS, targets, simulated: true, limits: LIMITS });
  const [{ cell }] = resolution.cells;
  return { cell, variants: VARIANTS, targets: resolution.targets, simulated: true, seed: 1, first: 0, count: 40 };
}

/** The limiting variances: TD's for each target, then Monte Carlo's. */
const variances = (parameters) => mrp.theory(requestOf(parameters)).map(({ theoryVariance }) => theoryVariance);
const close = (...values) => values.map((value) => expect.closeTo(value, 9));

test("the families have the variances of their closed forms", () => {
  const theory = (parameters) => variances({ ...parameters, trajectories: 1e13 }).map((variance) => variance * 1e13);
  expect(theory({ family: "funnel", pages: 100, click: 0.1, buy: 0.1 })).toEqual(close(0.099, 0.18, 0.99, 1.98));
  expect(theory({ family: "offset", m: 30 }).filter((_, i) => i % 2)).toEqual(close(2, (4 * 30 + 2) / 3));
  expect(theory({ family: "fork", len: 100 })[1]).toBeCloseTo(32, 9);
  const [tdValue, tdAdvantage, mcValue, mcAdvantage] = theory({ family: "meeting", W: 5, T: 20, meetingLayer: 10 });
  expect([tdValue / mcValue, tdAdvantage / mcAdvantage]).toEqual(close(11 / 19, 9 / 19));
});

test("the states of a random walk are worth their share of the way", () => {
  const targets = [1, 4, 19].map((i) => ({ name: `${i}`, definition: { [`s${i}`]: 1 } }));
  const truths = mrp.theory(requestOf({ family: "random-walk", states: 19 }, targets)).map(({ truth }) => truth);
  expect(truths.slice(0, 3)).toEqual(close(1 / 20, 4 / 20, 19 / 20));
});

test.each(["paths", "counts"])("under %s any text names a state, and one never visited is undefined", (sampling) => {
  const names = ["__proto__", "constructor", "", "7", "null", "a\u0000\ud800"];
  const start = Object.fromEntries(names.map((name) => [name, 1 / 6]));
  const transitions = names.map((from, i) => ({ from, to: null, p: 1, reward: i + 1 }));
  const targets = names.map((name, i) => ({ name: `${i}`, definition: { [name]: 1 } }));
  const request = requestOf({ process: { start, transitions }, trajectories: 4, sampling }, targets);
  expect(mrp.theory(request).map(({ truth }) => truth)).toEqual(close(1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6));
  const { values, outcomes } = mrp.run(request);
  expect(new Set(outcomes)).toEqual(new Set([Outcome.ok, Outcome.undefined]));
  for (const [k, value] of values.entries()) {
    if (outcomes[k] === Outcome.ok) expect(value).toBe((Math.floor(k / request.count) % 6) + 1);
  }
});

test.each(["paths", "counts"])("under %s an estimate depends on the seed, and not on the request", (sampling) => {
  const parameters = { family: "cyclic", W: 3, T: 6, p: 0.5, trajectories: 50, sampling };
  const ask = (definition) => requestOf(parameters, [{ name: "mix", definition }]);
  const request = ask({ s1_1: 0.1, s2_2: -0.7, s3_1: 0.3 });
  const { values } = mrp.run(request);
  const part = { ...ask({ s3_1: 0.3, s2_2: -0.7, s1_1: 0.1 }), variants: [VARIANTS[1]], first: 10, count: 30 };
  expect(mrp.run(part).values).toEqual(values.slice(50));
  expect(mrp.run({ ...request, seed: 2 }).values[0]).not.toBe(values[0]);
});
