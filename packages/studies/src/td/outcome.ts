import { Outcome } from "@hstar/study";

export interface Estimate {
  readonly value: number;
  readonly outcome: (typeof Outcome)[keyof typeof Outcome];
}

export const UNDEFINED: Estimate = { value: Number.NaN, outcome: Outcome.undefined };

/** NaN here comes from overflow, as in ∞ − ∞. It becomes infinite, so that it still sorts among the estimates. */
export function estimateOf(value: number, stable: boolean): Estimate {
  if (Number.isFinite(value)) return { value, outcome: stable ? Outcome.ok : Outcome.unstable };
  return { value: Number.isNaN(value) ? Number.POSITIVE_INFINITY : value, outcome: Outcome.diverged };
}
