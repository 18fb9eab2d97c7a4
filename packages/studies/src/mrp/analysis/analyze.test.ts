import { Random, streamKey } from "@hstar/numerics";
import { describe, expect, test } from "vitest";
import { refusalOf } from "../testing/processes.ts";
import { reference } from "../testing/reference.ts";
import { analyzeLog } from "./analyze.ts";
import { evidenceOf, jointCheck } from "./evidence.ts";
import { relabel, rememberStart } from "./log.ts";
import { chiSquaredTail } from "./markov-check.ts";

/** From rows of trajectory, step, state and reward that are already in order. */
function logOf(rows) {
  const places = new Map([...new Set(rows.map((row) => row[2]))].map((name, s) => [name, s]));
  const first = [...rows.keys()].filter((i) => rows[i][0] !== rows[i - 1]?.[0]);
  return relabel({
    first: Int32Array.from([...first, rows.length]),
    state: new Int32Array(rows.map((row) => places.get(row[2]))),
    reward: new Float64Array(rows.map((row) => row[3] ?? Number.NaN)),
    names: [...places.keys()],
  });
}

function analyze(log, pairs = [], more = {}) {
  const comparisons = pairs.map((pair) => pair.map((name) => log.names.indexOf(name)));
  return analyzeLog(log, { comparisons, mostTransitions: 1e6, ...more });
}

const near = (x, digits = 10) => (x === null || x === undefined ? null : expect.closeTo(x, digits));
const byTarget = ({ values }) => Object.fromEntries(values.map((finding) => [finding.target, finding]));
const LOOP = logOf(reference.logs[1].rows);

describe.each(reference.logs)("$name", ({ rows, trajectories, states, advantages, jointMarkovCheck }) => {
  const log = logOf(rows);
  const expected = ({ td, tdSe, tdRobustSe, mc, mcSe, pooling, markovCheck, visitors }) => ({
    ...Object.fromEntries(Object.entries({ td, tdSe, tdRobustSe, mc, mcSe, pooling }).map(([k, x]) => [k, near(x)])),
    markovP: near(markovCheck?.pValue),
    detectableBias: near(markovCheck?.df ? (2.8 * Math.abs(mc - td)) / Math.sqrt(markovCheck.statistic) : null, 8),
    ...(visitors && { visitors }),
  });

  test("has the reference values and advantages", () => {
    const pairs = advantages.map(({ a, b }) => [a, b]);
    expect(analyze(log, pairs)).toMatchObject({
      fit: { trajectories },
      values: Object.entries(states).map(([target, state]) => ({ target, ...expected(state) })),
      advantages: advantages.map((pair) => ({ target: `${pair.a} - ${pair.b}`, ...expected(pair) })),
    });
  });

  if (!jointMarkovCheck) return;
  test("has the reference joint check", () => {
    const { states: names, statistic, df, pValue } = jointMarkovCheck;
    const checked = names.map((name) => log.names.indexOf(name));
    expect(jointCheck(evidenceOf(log, 1e6), checked)).toEqual({ statistic: near(statistic), df, pValue: near(pValue) });
  });
});

test("the chi-squared tail is 5% at the tabulated critical values, and 0 far out", () => {
  const critical = { 1: 3.841458821, 2: 5.991464547, 5: 11.070497694, 20: 31.410432844 };
  for (const [df, x] of Object.entries(critical)) expect(chiSquaredTail(x, Number(df))).toBeCloseTo(0.05, 9);
  expect([chiSquaredTail(0, 3), chiSquaredTail(1e6, 19)]).toEqual([1, 0]);
});

test("a state that leads to a blocking one has no estimate, and one reached only through it keeps its own", () => {
  const analysis = analyze(
    logOf([
      [1, 0, "A", 1],
      [1, 1, "cut", null],
      [2, 0, "A", 1],
      [2, 1, "B", 2],
    ]),
    [["B", "A"]],
  );
  expect(analysis.fit.blocking).toEqual(["cut"]);
  expect([...analysis.values, ...analysis.advantages].map(({ td }) => td)).toEqual([null, 2, null, null]);
  expect(analyze(logOf([[1, 0, "A", null]])).values).toMatchObject([{ visitors: 1, td: null, tdSe: null }]);
});

test("the trajectories needed are z² n SE² / gap², and an interval is 1.96 standard errors each way", () => {
  const [found] = analyze(LOOP, [["A", "B"]], { gap: 0.1 }).advantages;
  const { td, tdSe, mc, mcSe } = reference.logs[1].advantages[0];
  const needed = (se) => Math.ceil((1.6448536 * se * 10) ** 2 * 16);
  expect(found).toMatchObject({ tdNeeded: needed(tdSe), mcNeeded: needed(mcSe) });
  expect(found).toMatchObject({ tdLow: near(td - 1.96 * tdSe), mcHigh: near(mc + 1.96 * mcSe) });
});

test("rewards that are certain leave no error, not even of rounding", () => {
  const rows = Array.from({ length: 21 }, (_, i) => [Math.floor(i / 3), i % 3, "ABC"[i % 3], [0.1, 0.7, 0.3][i % 3]]);
  for (const finding of analyze(logOf(rows)).values) {
    expect(finding).toMatchObject({ tdSe: 0, tdRobustSe: 0, mcSe: 0, pooling: null, markovP: null });
  }
});

test("remembering the start makes TD the mean return of the trajectories from each start", () => {
  const found = byTarget(analyze(rememberStart(LOOP, () => {})));
  expect(found.A).toMatchObject({ td: near((5.4 + 3.1 + 3.3 + 4.4) / 4), mc: near(found.A.td), markovP: null });
  for (const start of "BC") expect(found[start].td).toBeCloseTo(found[start].mc, 12);
  expect(found["C (from A)"].visitors).toBe(4);
});

test("a tagged state is never merged with a start state of that name", () => {
  const rows = [
    [1, 0, "A", 0],
    [1, 1, "x", 1],
    [2, 0, "x (from A)", 5],
  ];
  expect(rememberStart(logOf(rows), () => {}).names).toEqual(["A", "x (from A)", "x (from A)'"]);
});

test("relabelling renames all states at once, and merges those with one name", () => {
  const swapped = byTarget(analyze(relabel(LOOP, new Map(Object.entries({ A: "B", B: "A" })))));
  expect(swapped.B.td).toBeCloseTo(reference.logs[1].states.A.td, 10);
  const total = LOOP.reward.reduce((sum, reward) => sum + reward);
  const merged = analyze(relabel(LOOP, new Map(Object.entries({ A: "C", B: "C" }))));
  expect(merged.values).toMatchObject([{ target: "C", visitors: 16, td: near(total / 16), mc: near(total / 16) }]);
});

test("past 2,000 states, the most visited and the compared keep their errors, and all their estimates", () => {
  const rows = Array.from({ length: 2100 }, (_, i) => [
    [i, 0, `page${i}`, 0],
    [i, 1, "shared", i % 2],
  ]).flat();
  const analysis = analyze(logOf(rows), [["page2098", "page2099"]]);
  const found = byTarget(analysis);
  expect(analysis.values.filter(({ tdSe }) => tdSe !== null)).toHaveLength(2002);
  expect(found.page2097).toMatchObject({ td: near(0.5), tdSe: null, pooling: null, mc: 1 });
  for (const name of ["shared", "page2099"]) expect(found[name].tdSe).toBeCloseTo(0.5 / Math.sqrt(2100), 12);
  expect(refusalOf(() => analyze(logOf(rows), [], { mostTransitions: 2100 })).code).toBe("over_limit");
});

describe("on a funnel of two pages with clicks 0.30 and 0.35, at 2,000 trajectories", () => {
  const NAMES = ["page1", "page2", "checkout", "nosale", "sale"];
  const [N, CLICK] = [2000, [0.3, 0.35]];

  function* experiments(buy, count) {
    const random = new Random(streamKey(1, "funnel log", { buy }));
    const [first, state, reward] = [new Int32Array(N + 1), new Int32Array(3 * N), new Float64Array(3 * N)];
    for (let k = 0; k < count; k++) {
      let rows = 0;
      reward.fill(0);
      for (let i = 0; i < N; i++) {
        const page = random.integer(2);
        const clicked = random.uniform() < CLICK[page];
        const bought = clicked && random.uniform() < buy[page];
        state[rows++] = page;
        if (clicked) state[rows++] = 2;
        reward[rows] = Number(bought);
        state[rows++] = bought ? 4 : 3;
        first[i + 1] = rows;
      }
      const log = { first, state: state.subarray(0, rows), reward: reward.subarray(0, rows), names: NAMES };
      yield analyze(log, [["page1", "page2"]]);
    }
  }
  const share = (all, holds) => all.filter(holds).length / all.length;

  test("95% intervals cover 93% to 97% of the time, and the Markov check rejects about 5%", () => {
    const all = [...experiments([0.2, 0.2], 2000)];
    const targets = [
      [({ values }) => values[0], 0.06],
      [({ values }) => values[1], 0.07],
      [({ advantages }) => advantages[0], -0.01],
    ];
    const rates = targets.flatMap(([pick, truth]) => [
      share(all.map(pick), ({ tdLow, tdHigh }) => tdLow <= truth && truth <= tdHigh),
      share(all.map(pick), ({ td, tdRobustSe }) => Math.abs(td - truth) <= 1.96 * tdRobustSe),
      share(all.map(pick), ({ mcLow, mcHigh }) => mcLow <= truth && truth <= mcHigh),
    ]);
    rates.push(share(all, ({ check }) => check.pValue >= 0.05));
    expect(rates.filter((rate) => rate < 0.93 || rate > 0.97)).toEqual([]);
  });

  test("the check finds a buy rate that depends on the page, 0.20 or 0.30, in 83% of experiments", () => {
    expect(share([...experiments([0.2, 0.3], 400)], ({ check }) => check.pValue < 0.05)).toBeCloseTo(0.83, 1);
  });
});
