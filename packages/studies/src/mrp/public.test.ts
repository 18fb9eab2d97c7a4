import { describe, expect, test } from "vitest";
import {
  mrpAdvantage,
  mrpCoupling,
  mrpCovariance,
  mrpMonteCarloMse,
  mrpState,
  mrpStates,
  mrpTarget,
  sampleSize,
  wrongDecisionRate,
} from "./public.ts";
import { reference } from "./testing/reference.ts";

function expectNear(got, expected, path = "") {
  if (expected === null) expect(got, path).toBeNull();
  else if (typeof expected !== "number") {
    for (const [key, part] of Object.entries(expected)) expectNear(got[key], part, `${path}.${key}`);
  } else {
    expect(got, path).toBeTypeOf("number");
    expect(Math.abs(got - expected), `${path}: ${got}`).toBeLessThanOrEqual(1e-9 * Math.max(1, Math.abs(expected)));
  }
}

const withHalf = (result) => ({ ...result, variance: { ...result.variance, lstdHalf: result.variance.lstd } });

describe.each(reference.processes)("$name", (known) => {
  const setting = { process: known.mrp, lambda: 0.5 };

  test("its states and weightings match the reference", () => {
    const rows = new Map(mrpStates(setting).map((row) => [row.state, row]));
    for (const [state, expected] of Object.entries(known.states)) {
      expectNear(withHalf(mrpState({ ...setting, state })), expected, state);
      const { value, stepVariance, visits, horizon } = expected;
      expectNear(rows.get(state), { value, stepVariance, visits, horizon }, state);
    }
    for (const { weights, ...expected } of known.weightings ?? []) {
      expectNear(withHalf(mrpTarget({ ...setting, weights })), expected);
    }
  });

  test.each(known.advantages)("the advantage of $a over $b matches the reference", ({ a, b, ...expected }) => {
    const got = mrpAdvantage({ ...setting, a, b });
    const each = (decide) => ({ td: decide(got.variance.td), mc: decide(got.variance.mc) });
    const { optimal, ...meetingTime } = expected.meetingTime;
    expectNear(
      {
        ...withHalf(got),
        meetingTime: { greedy: got.meetingTime, independent: got.independentMeetingTime },
        wrongDecisionAt100: each((variance) => wrongDecisionRate({ value: got.value, variance, trajectories: 100 })),
        sampleSizeFor5Percent: each((variance) => sampleSize({ value: got.value, variance })),
      },
      { ...expected, meetingTime },
    );
  });
});

describe.each(reference.processes.filter((known) => known.matrixOrder))("$name", (known) => {
  const process = known.mrp;

  test("its visits and couplings match the reference", () => {
    const matrix = (field) =>
      known.matrixOrder.map((state) => {
        const rows = mrpCoupling({ process, state });
        return known.matrixOrder.map((x) => rows.find((row) => row.state === x)[field]);
      });
    expectNear(matrix("visits"), known.fundamental);
    expectNear(matrix("coupling"), known.coupling);
  });

  test("Monte Carlo's exact MSE matches the reference", () => {
    const listed = (known.finiteSample ?? []).filter(({ weights }) => Object.keys(weights).length === 1);
    const cases = listed.map(({ weights, n, mcMse }) => ({ state: Object.keys(weights)[0], n, mse: mcMse }));
    for (const { state, n, mse } of [known.mcMseExact, ...cases]) {
      expectNear(mrpMonteCarloMse({ process, state, trajectories: n }), mse);
    }
    const { variance } = mrpState({ process, state: "A" });
    for (const trajectories of [1e7, 1e12]) {
      expect(trajectories * mrpMonteCarloMse({ process, state: "A", trajectories })).toBeCloseTo(variance.mc, 5);
    }
  });

  test.each([
    ["td", "td"],
    ["monte-carlo", "mc"],
    ["every-visit-monte-carlo", "everyVisitMc"],
    ["lstd", "lstdHalf"],
  ])("the covariances of %s give the variance of each weighting", (estimator, field) => {
    const targets = known.matrixOrder.map((state) => ({ [state]: 1 }));
    const S = mrpCovariance({ process, targets, estimator, lambda: 0.5 });
    for (const { weights, variance } of known.weightings) {
      const u = known.matrixOrder.map((state) => weights[state] ?? 0);
      const terms = S.flatMap((row, i) => row.map((entry, j) => u[i] * entry * u[j]));
      expectNear(
        terms.reduce((x, y) => x + y),
        variance[field],
      );
    }
  });
});

describe("the families' closed forms", () => {
  const lanes = { a: "s1_1", b: "s1_2" };

  test.each([2, 10, 20])("lanes that meet at layer %i attain both bounds", (H) => {
    const meeting = { family: "meeting", W: 5, T: 20, meetingLayer: H };
    expectNear(mrpState({ ...meeting, state: "s1_1" }).pooling, (H - 1 + (20 - H) / 5) / 19);
    const [td, mc] = [(10 * (H - 1)) / 3, (10 * 19) / 3];
    expectNear(mrpAdvantage({ ...meeting, ...lanes }), {
      variance: { td, mc },
      tdUpperBound: td,
      mcLowerBound: mc,
      occupancyDistance: H - 1,
      crossingTime: H - 1,
      meetingTime: H - 1,
    });
  });

  test("a funnel pools its pages", () => {
    const [c, q, k] = [0.1, 0.1, 100];
    const funnel = { family: "funnel", pages: k, click: c, buy: q };
    const pooling = ((1 - c) * q + (1 - q) / k) / (1 - c * q);
    expectNear(mrpState({ ...funnel, state: "page1" }), { pooling, variance: { td: 0.099, mc: 0.99 } });
    expectNear(mrpAdvantage({ ...funnel, a: "page1", b: "page2" }).variance, { td: 0.18, mc: 1.98 });
  });

  test.each([2, 300, 5000])("offset lanes of length %i cross at once and meet at the end", (m) => {
    expectNear(mrpAdvantage({ family: "offset", m, ...lanes }), {
      variance: { td: 2, mc: (4 * m + 2) / 3 },
      occupancyDistance: 1.5,
      crossingTime: 2,
      meetingTime: m < 2000 ? m + 1 : null,
    });
  });

  test.each([1, 100, 49_998])("a fork of length %i crosses at 1.5 while TD's variance grows", (len) => {
    expectNear(mrpAdvantage({ family: "fork", len, a: "a", b: "b" }), {
      variance: { td: 16 / 3 + (4 * len) / 15 },
      crossingTime: 1.5,
    });
  });

  test("a random walk's values are evenly spaced, and its meeting times bound the occupancy distance", () => {
    const walk = { family: "random-walk", states: 41 };
    for (const { state, value } of mrpStates(walk)) expectNear(value, Number(state.slice(1)) / 42);
    const { meetingTime, independentMeetingTime, occupancyDistance } = mrpAdvantage({ ...walk, a: "s20", b: "s22" });
    expect(meetingTime).toBeGreaterThanOrEqual(occupancyDistance - 1e-9);
    expect(independentMeetingTime).toBeGreaterThan(meetingTime);
  });
});

describe("inputs", () => {
  const fork = { family: "fork", len: 2 };
  const single = (reward) => ({ start: { A: 1 }, transitions: [{ from: "A", to: null, p: 1, reward }] });

  test("any text is a state's name", () => {
    const transitions = [
      { from: "__proto__", to: "constructor", p: 1, reward: 1 },
      { from: "constructor", to: "", p: 1, reward: 2 },
      { from: "", to: null, p: 1, reward: 4 },
    ];
    const process = { start: { ["__proto__"]: 1 }, transitions };
    expect(mrpAdvantage({ process, a: "__proto__", b: "" }).value).toBe(3);
    expect(mrpTarget({ process, weights: { constructor: 2 } }).value).toBe(12);
  });

  test("a process that is changed between calls is read again", () => {
    const process = single(1);
    expect(mrpStates({ process })[0].value).toBe(1);
    process.transitions[0].reward = 2;
    expect(mrpStates({ process })[0].value).toBe(2);
  });

  test.each([
    [() => mrpState({ ...fork, state: "toString" }), /"toString", which is not a state/],
    [() => mrpState(fork), /state must be a state's name/],
    [() => mrpState({ ...fork, state: "a", lambda: 2 }), /lambda must be/],
    [() => mrpState({ ...fork, state: "a", lamda: 1 }), /"lamda" is not an input/],
    [() => mrpStates({ family: "fork", len: 0.5 }), /len must be/],
    [() => mrpStates({ family: "fork", len: 1e9 }), /the limit is 100,000/],
    [() => mrpStates({ family: "meeting", W: 2, T: 3, meetingLayer: 4 }), /make no process/],
    [() => mrpStates({ family: "cyclic", W: 2, T: 300, p: 1 }), /beyond double precision/],
    [() => mrpStates({ process: single({ mean: Number.NaN }) }), /finite|must be a number/],
    [() => mrpAdvantage({ ...fork, a: "x", b: "x" }), /both "x"/],
    [() => mrpTarget({ ...fork, weights: { a: Infinity } }), /finite|must be a number/],
    [() => mrpCovariance({ ...fork, targets: { a: 1 }, estimator: "td" }), /must be a list/],
    [() => mrpCovariance({ ...fork, targets: [], estimator: "mc" }), /estimator must be/],
    [() => sampleSize({ value: 1, variance: -1 }), /variance must be/],
  ])("bad input %# is refused", (call, message) => {
    expect(call).toThrow(message);
  });
});

test("a name that `from` has read as a number is refused with the advice to quote it", () => {
  const transitions = [{ from: 7, to: null, p: 1 }];
  const advice = expect.objectContaining({ remedy: expect.stringContaining('Write "007" there') });
  expect(() => mrpStates({ process: { start: { "007": 1 }, transitions } })).toThrow(advice);
  expect(() => mrpState({ process: { start: { 7: 1 }, transitions }, state: "007" })).toThrow(advice);
});
