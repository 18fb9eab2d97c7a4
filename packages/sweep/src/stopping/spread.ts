import type { ResultColumns } from "../measures/cell.ts";

/** Shares of a row's squared scale: the most that rounding leaves in a sample's variance, and in a theory's. */
const [SAMPLE_ROUNDING, THEORY_ROUNDING] = [1e-18, 1e-12];

/**
 * Whether a row's estimates are all equal although its theory says that they vary. The MSE then comes from an event
 * too rare to have been seen yet, and the standard error of 0 says nothing.
 */
export function missesSpread({ mse, truth, variance, theoryVariance }: ResultColumns): boolean {
  if (typeof variance !== "number") return false;
  const scale = Number(mse) + Number(truth) * Number(truth);
  return variance <= SAMPLE_ROUNDING * scale && Number(theoryVariance) > THEORY_ROUNDING * scale;
}
