import { type Estimates, Outcome, type Scalar } from "@hstar/study";
import { meanOf, meanWithError, quantileOf, sumOf } from "./moments.ts";

interface Quantile {
  readonly name: string;
  readonly p: number;
}

/** 0.1 is `q10`, and 0.025 is `q2_5`. */
export function namedQuantiles(quantiles: readonly number[]): Quantile[] {
  return quantiles.map((p) => ({ name: `q${Number((100 * p).toPrecision(12))}`.replace(/[.-]/g, "_"), p }));
}

/** A diverged estimate may be NaN (∞ − ∞), which has no sign. Its error counts as infinite. */
const orInfinite = (value: number): number => (Number.isNaN(value) ? Infinity : value);

function squaredError(estimate: number, truth: number): number {
  const error = orInfinite(estimate - truth);
  return error * error;
}

function wrongSignShare(estimate: number, truth: number): number {
  if (estimate === 0 || Number.isNaN(estimate)) return 0.5;
  return estimate < 0 !== truth < 0 ? 1 : 0;
}

/** Saves a second sort: of any run of sorted estimates, one at an end is the farthest from the truth. */
function sortedAbsErrors(sorted: Float64Array, truth: number, into: Float64Array): void {
  for (let low = 0, high = sorted.length - 1; low <= high; ) {
    const below = Math.abs(sorted[low] - truth);
    const above = Math.abs(sorted[high] - truth);
    into[high - low] = Math.max(below, above);
    if (below > above) low++;
    else high--;
  }
}

/** Allocating an array costs more than summarising a short series, so short ones use these. */
const SCRATCH = Array.from({ length: 3 }, () => new Float64Array(1024));

function scratch(slot: number, length: number): Float64Array {
  return length <= SCRATCH[slot].length ? SCRATCH[slot].subarray(0, length) : new Float64Array(length);
}

function errorMeasures(x: Float64Array, sorted: Float64Array, truth: number, into: Record<string, Scalar>): void {
  const n = x.length;
  // One buffer holds each function of the estimates in turn.
  const work = scratch(2, n);

  for (let i = 0; i < n; i++) work[i] = x[i] - truth;
  const bias = meanWithError(work);
  into.bias = bias.mean;
  into.biasSe = bias.se;
  if (n > 1) into.variance = bias.sd === null ? Infinity : bias.sd * bias.sd;

  let largest = 0;
  for (let i = 0; i < n; i++) {
    work[i] = squaredError(x[i], truth);
    if (work[i] > largest) largest = work[i];
  }
  const mse = meanWithError(work);
  into.mse = mse.mean;
  into.mseSe = mse.se;
  if (largest > 0 && largest < Infinity) into.largestShare = largest / n / mse.mean;

  sortedAbsErrors(sorted, truth, work);
  into.medianAbsError = quantileOf(work, 0.5);
  if (n > 1 && into.medianAbsError < Infinity) {
    const half = 0.5 / Math.sqrt(n);
    into.medianAbsErrorSe = (quantileOf(work, 0.5 + half) - quantileOf(work, 0.5 - half)) / 2;
  }

  if (truth === 0) return;
  for (let i = 0; i < n; i++) work[i] = wrongSignShare(x[i], truth);
  const wrongSign = meanWithError(work);
  into.wrongSign = wrongSign.mean;
  into.wrongSignSe = wrongSign.se;
}

/**
 * The measures of Morris, White and Crowther (2019), Stat. Med. 38, 2074, with their Monte Carlo standard errors.
 * Undefined estimates are counted and left out; diverged and unstable ones are counted and kept.
 * A measure that does not apply is absent or null.
 */
export function summarise(series: Estimates, truth: number, quantiles: readonly Quantile[]): Record<string, Scalar> {
  const { values, outcomes } = series;
  const counts = [0, 0, 0, 0];
  const defined = scratch(0, values.length);
  let n = 0;
  for (let i = 0; i < values.length; i++) {
    counts[outcomes[i]]++;
    if (outcomes[i] !== Outcome.undefined) defined[n++] = values[i];
  }
  const summary: Record<string, Scalar> = {
    replications: values.length,
    undefined: counts[Outcome.undefined],
    diverged: counts[Outcome.diverged],
    unstable: counts[Outcome.unstable],
  };
  if (n === 0) return summary;

  const x = defined.subarray(0, n);
  summary.mean = meanOf(x);
  const sorted = scratch(1, n);
  for (let i = 0; i < n; i++) sorted[i] = orInfinite(x[i]);
  sorted.sort();
  if (Number.isFinite(truth)) errorMeasures(x, sorted, truth, summary);
  for (const { name, p } of quantiles) summary[name] = quantileOf(sorted, p);
  return summary;
}

/**
 * r = mean(e²) / mean(b²) over the replications defined in both series, b being the baseline's errors.
 * By the delta method its standard error is sd(e² − r·b²) / (√n · mean(b²)).
 */
export function pairedRatio(
  series: Estimates,
  truth: number,
  baseline: Estimates,
  baselineTruth: number,
): { mseRatio: number | null; mseRatioSe: number | null } {
  const length = Math.min(series.values.length, baseline.values.length);
  let e2 = scratch(0, length);
  let b2 = scratch(1, length);
  let n = 0;
  for (let i = 0; i < length; i++) {
    if (series.outcomes[i] === Outcome.undefined || baseline.outcomes[i] === Outcome.undefined) continue;
    e2[n] = squaredError(series.values[i], truth);
    b2[n++] = squaredError(baseline.values[i], baselineTruth);
  }
  e2 = e2.subarray(0, n);
  b2 = b2.subarray(0, n);
  const below = sumOf(b2) / n;
  const ratio = sumOf(e2) / n / below;
  if (Number.isNaN(ratio)) return { mseRatio: null, mseRatioSe: null };
  for (let i = 0; i < n; i++) e2[i] -= ratio * b2[i];
  const { se } = meanWithError(e2);
  return { mseRatio: ratio, mseRatioSe: se === null ? null : se / below };
}
