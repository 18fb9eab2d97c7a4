import { streamKey } from "@hstar/numerics";
import { expect, test } from "vitest";
import { compile } from "../model/compile.ts";
import { solverOf } from "../solve/solver.ts";
import { reference } from "../testing/reference.ts";
import { countsSampler } from "./counts.ts";

const key = streamKey(1, "mrp", {});
const [diamond, loop] = ["diamond", "loop"].map((name) => reference.processes.find((each) => each.name === name));

/** The errors of both estimators at each named state, in the replications that visit them all. */
function errorsOf({ mrp, states }, names, trajectories, noise, replications) {
  const process = compile(mrp);
  const watched = names.map((name) => process.indexOf.get(name));
  const sample = countsSampler({ process, trajectories, noise, watched, key });
  const errors = [];
  for (let replication = 0; replication < replications; replication++) {
    const { counts, rewards, visitors, returns } = sample(replication);
    if (visitors.includes(0)) continue;
    const td = solverOf(process).factor(counts).solve(rewards);
    errors.push({
      td: names.map((name, w) => td[watched[w]] - states[name].value),
      mc: names.map((name, w) => returns[w] / visitors[w] - states[name].value),
    });
  }
  return errors;
}

function expectMean(values, expected) {
  const mean = values.reduce((a, b) => a + b) / values.length;
  const se = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0)) / values.length;
  expect(Math.abs(mean - expected)).toBeLessThan(4 * se);
}

const NOISES = ["uniform", "normal"];

test.each(NOISES)("with %s noise, tiny data sets have the exact biases and errors", (noise) => {
  const replications = 30_000;
  for (const exact of diamond.finiteSample) {
    const weights = Object.values(exact.weights);
    const errors = errorsOf(diamond, Object.keys(exact.weights), exact.n, noise, replications);
    const defined = Array.from({ length: replications }, (_, i) => (i < errors.length ? 1 : 0));
    expectMean(defined, exact.definedProbability);
    for (const estimator of ["td", "mc"]) {
      const weighted = errors.map((each) => each[estimator].reduce((sum, error, w) => sum + weights[w] * error, 0));
      const squared = weighted.map((error) => error ** 2);
      expectMean(weighted, exact[`${estimator}Bias`]);
      expectMean(squared, exact[`${estimator}Mse`]);
    }
  }
});

test.each([diamond, loop])("Monte Carlo has its exact error on $name", (example) => {
  const { state, n, mse } = example.mcMseExact;
  const squared = errorsOf(example, [state], n, "uniform", 40_000).map(({ mc }) => mc[0] ** 2);
  expectMean(squared, mse);
});

test.each([
  { n: 600, noise: "uniform" },
  { n: 1e6, noise: "uniform" },
  { n: 1e10, noise: "normal" },
])("with cycles, $n trajectories give the limiting variances and covariances", ({ n, noise }) => {
  const names = ["A", "B", "C"];
  const errors = errorsOf(loop, names, n, noise, 5000);
  const scaled = (product) => errors.map((each) => n * product(each));
  for (const [w, name] of names.entries()) {
    const { variance } = loop.states[name];
    for (const [x, y, limit] of [
      ["td", "td", variance.td],
      ["mc", "mc", variance.mc],
      ["td", "mc", variance.td],
    ]) {
      const products = scaled((each) => each[x][w] * each[y][w]);
      expectMean(products, limit);
    }
  }
  for (const { a, b, mcCovariance } of loop.advantages) {
    const products = scaled(({ mc }) => mc[names.indexOf(a)] * mc[names.indexOf(b)]);
    expectMean(products, mcCovariance);
  }
});

test("long trajectories are never cut short", () => {
  const reward = { mean: 1, variance: 0 };
  const process = compile({
    start: { A: 1 },
    transitions: [
      { from: "A", to: "A", p: 0.999, reward },
      { from: "A", to: null, p: 0.001, reward },
    ],
  });
  const sample = countsSampler({ process, trajectories: 2000, noise: "uniform", watched: [0], key });
  const lengths = Array.from({ length: 200 }, (_, replication) => {
    const { counts, visitors, returns } = sample(replication);
    expect([counts[process.to.indexOf(1)], visitors[0], returns[0]]).toEqual([2000, 2000, counts[0] + counts[1]]);
    return returns[0] / 2000;
  });
  expectMean(lengths, 1000);
});

test("a replication is the same whatever was sampled before it, and in any order of the watched states", () => {
  const job = { process: compile(loop.mrp), trajectories: 500, noise: "uniform", watched: [0, 2], key };
  const alone = countsSampler({ ...job, process: compile(loop.mrp) })(7);
  const sample = countsSampler(job);
  const other = countsSampler({ ...job, trajectories: 3, noise: "normal", watched: [1] });
  for (let replication = 0; replication < 7; replication++) {
    expect(sample(replication)).not.toEqual(alone);
    other(replication);
  }
  expect(sample(7)).toEqual(alone);
  const swapped = countsSampler({ ...job, watched: [2, 0] })(7);
  expect({ ...swapped, visitors: swapped.visitors.reverse(), returns: swapped.returns.reverse() }).toEqual(alone);
});

test("the draws keep their bits, on which every stored estimate rests", () => {
  const sample = countsSampler({
    process: compile(loop.mrp),
    trajectories: 5000,
    noise: "uniform",
    watched: [0, 1],
    key,
  });
  expect([...sample(3).returns]).toMatchInlineSnapshot(`
    [
      11128.007219878167,
      7563.526242799765,
    ]
  `);
});
