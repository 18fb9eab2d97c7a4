import { Outcome } from "@hstar/study";
import fc from "fast-check";
import { expect, test } from "vitest";
import { namedQuantiles, pairedRatio, summarise } from "./summary.ts";

const quantiles = namedQuantiles([0.1, 0.5, 0.9]);
const outcomeOf = (x) => (x === undefined ? Outcome.undefined : Number.isFinite(x) ? Outcome.ok : Outcome.diverged);
const series = (...xs) => ({ values: Float64Array.from(xs, Number), outcomes: Uint8Array.from(xs, outcomeOf) });

test.each([0, 1e9])("the worked example holds when %d is added to estimates and truth", (shift) => {
  const summary = summarise(series(...[1, 2, 3, 6].map((x) => x + shift)), 2 + shift, quantiles);
  expect(summary).toMatchObject({
    replications: 4,
    bias: 1,
    mse: 4.5,
    medianAbsError: 1,
    q50: 2.5 + shift,
    wrongSign: 0,
  });
  expect(summary.biasSe).toBeCloseTo(1.0801, 4);
  expect(summary.mseSe).toBeCloseTo(3.8406, 4);
  expect(summary.variance).toBeCloseTo(14 / 3, 12);
  expect(summary.largestShare).toBeCloseTo(16 / 18, 12);
  // The absolute errors are 0, 1, 1, 4, whose quartiles are 0.75 and 1.75.
  expect(summary.medianAbsErrorSe).toBe(0.5);
  expect(summary.q90 - shift).toBeCloseTo(5.1, 6);
});

test("undefined estimates are left out, and diverged ones kept", () => {
  expect(summarise(series(1, 3, undefined, Infinity), 2, quantiles)).toMatchObject({
    replications: 4,
    undefined: 1,
    diverged: 1,
    mse: Infinity,
    mseSe: null,
    q50: 3,
    medianAbsError: 1,
  });
  expect(summarise(series(undefined, undefined), 2, quantiles)).toEqual({
    replications: 2,
    undefined: 2,
    diverged: 0,
    unstable: 0,
  });
});

test("an estimate that diverged to NaN has an infinite error", () => {
  expect(summarise(series(1, 2, NaN), 2, quantiles)).toMatchObject({
    diverged: 1,
    mse: Infinity,
    q50: 2,
    medianAbsError: 1,
  });
});

test("one estimate has no standard errors", () => {
  expect(summarise(series(3), 2, quantiles)).toMatchObject({ mse: 1, mseSe: null, biasSe: null, wrongSignSe: null });
});

test("a zero estimate is half a wrong sign, and a zero truth has no sign", () => {
  expect(summarise(series(-1, 0, 1, 1e-320), 1e-320, quantiles).wrongSign).toBe(1.5 / 4);
  expect(summarise(series(-1, 1), 0, quantiles).wrongSign).toBeUndefined();
});

test.each([1e100, 1e-100])(
  "errors of size %d keep a standard error, although their fourth powers do not fit",
  (scale) => {
    const { mseSe } = summarise(series(...[-1, 0, 1, 4].map((e) => e * scale)), 0, quantiles);
    expect(mseSe / scale / scale).toBeCloseTo(3.8406, 4);
  },
);

test("quantile columns are named by their percentage", () => {
  expect(namedQuantiles([0.025, 0.07, 1]).map(({ name }) => name)).toEqual(["q2_5", "q7", "q100"]);
});

test("the MSE is the squared bias plus the variance with divisor n", () => {
  const estimates = fc.array(fc.double({ min: -100, max: 100, noNaN: true }), { minLength: 2 });
  const property = fc.property(estimates, (xs) => {
    const { mse, bias, variance } = summarise(series(...xs), 3, quantiles);
    expect(mse).toBeCloseTo(bias * bias + (variance * (xs.length - 1)) / xs.length, 8);
  });
  fc.assert(property, { seed: 1 });
});

test("a ratio uses only replications defined in both series", () => {
  // Squared errors 1, 4, 9 against 4, 4, 16: the residuals from r = 7/12 are -4/3, 5/3, -1/3.
  const ratio = pairedRatio(series(1, 2, undefined, 3, 50), 0, series(2, 2, 9, 4, undefined), 0);
  expect(ratio.mseRatio).toBeCloseTo(7 / 12, 14);
  expect(ratio.mseRatioSe).toBeCloseTo(Math.sqrt(7 / 3) / Math.sqrt(3) / 8, 14);
  expect(pairedRatio(series(1, 2), 0, series(1, 2), 0)).toEqual({ mseRatio: 1, mseRatioSe: 0 });
});
