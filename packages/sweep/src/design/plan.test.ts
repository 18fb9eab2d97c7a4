import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../limits.ts";
import { study } from "../testing/fake-study.ts";
import { designOf, fileWith, planOf, refusalOf } from "../testing/sweeps.ts";
import { planSweep } from "./plan.ts";

const upTo = (n: number) => `{ from: 1, to: ${n}, step: 1 }`;

test("a small grid is counted exactly, with a note on what cannot run", () => {
  const plan = planOf("replications: 10\ngrid: { B: [4, 8], N: [2, 8, 16] }\nexclude: [{ B: 8, N: 2 }]");
  expect(plan).toMatchObject({ cells: 5, rows: 10, replications: 20, estimates: 40, exact: true });
  expect(plan.cpuSeconds).toBeCloseTo(12e-5, 12);
  expect(plan.unrunnable).toEqual([{ status: "over_budget", cells: 3, note: "Raise B." }]);
  expect(plan.notes).toEqual([expect.stringMatching(/^3 of 5 cells .*over_budget. At B = 4, N = 8: Raise B.$/)]);
});

test("a million cells are planned from a sample that does not fall in step with an axis", () => {
  const design = designOf(`replications: 1\nparameters: { B: 10 }\ngrid: { T: ${upTo(20_000)}, N: ${upTo(50)} }`);
  let calls = 0;
  const resolve = (request) => {
    calls++;
    return study.resolve(request);
  };
  const plan = planSweep(design, { ...study, resolve }, DEFAULT_LIMITS);
  expect(plan).toMatchObject({ cells: 1_000_000, exact: false });
  expect(calls).toBe(20_000);
  expect(Math.abs(plan.replications - 200_000)).toBeLessThan(10_000);
});

test("one runnable cell is found even where the sample misses it", () => {
  const found = [3, 4].map((T) => {
    const design = designOf(`replications: 1\ngrid: { T: ${upTo(40_000)} }`);
    const resolve = (request) =>
      study.resolve({ ...request, parameters: { T: 1, B: 1, N: request.parameters.T === T ? 1 : 2 } });
    return planSweep(design, { ...study, resolve }, DEFAULT_LIMITS);
  });
  expect(found.filter(({ exact }) => exact).map(({ replications }) => replications)).toEqual([1]);
});

test.each([
  ["grid: { N: [2000, 3000] }", /No cell can run \(over_budget\). At N = 2000: Raise B./],
  ["seed: 1\nparameters: { a: 13 }", /^Line 2: parameters.a: 13 is unlucky/],
  ["grid:\n  a:\n    - 1\n    - 1\n    - 13", /^Line 5: grid.a\[2\]: 13 is unlucky/],
  ["grid:\n  drift:\n    named:\n      x: [[1]]\n      y: [[13]]", /^Line 5: grid.drift.named.y\[0\]: /],
  ["estimators:\n  - td: { alpha: [1, 2] }\n  - td: { alpha: 1, updates: 13 }", /^Line 3: estimators\[1\].td.updates/],
  ["grid: { B: [1, 1e9] }", /At B = 1000000000: .*1,000 seconds.*HSTAR_MAX_REPLICATION_SECONDS/],
  ["parameters: { B: 1e8, N: 1e8 }", /HSTAR_MAX_REPLICATION_BYTES/],
  [`replications: 5e6\ngrid: { T: ${upTo(201)} }`, /2,010,000,000 estimates.*HSTAR_MAX_ESTIMATES/],
  ["replications: 1e6\nparameters: { B: 1e8 }", /27,800 core-hours.*HSTAR_MAX_CORE_HOURS/],
  [`grid: { T: ${upTo(1000)}, B: ${upTo(1000)} }\nestimators: [td: { alpha: [1, 2, 3] }]`, /6,000,000 .*MAX_ROWS\)/],
])("%j is refused with its place and cause", (lines, cause) => {
  expect(refusalOf(fileWith(lines))).toMatch(cause);
});

test("theory alone is not held to the limits on a replication", () => {
  expect(planOf("replications: 0\nparameters: { B: 1e12 }")).toMatchObject({ rows: 2, estimates: 0, cpuSeconds: 0 });
});

test("a study that loses a variant is refused", () => {
  const resolve = (request) => ({ ...study.resolve(request), cells: [] });
  expect(() => planSweep(designOf(""), { ...study, resolve }, DEFAULT_LIMITS)).toThrow(/each variant/);
});
