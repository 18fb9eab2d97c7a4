import { type EstimatorManifest, Outcome, type Prediction, type Values } from "@hstar/study";
import type { DataSet } from "../data-set.ts";
import type { Design, System } from "../model.ts";
import type { Moments } from "../moments.ts";

export interface Estimate {
  readonly value: number;
  readonly outcome: (typeof Outcome)[keyof typeof Outcome];
}

export interface PredictedError {
  readonly bias: number;
  readonly variance: number;
}

export interface Estimator {
  readonly manifest: EstimatorManifest;
  /** Whether its estimate is c·θ for a θ that it learns. */
  readonly learnsTheta: boolean;
  /** CPU seconds of one estimate, once the data set is drawn. */
  readonly seconds: number;
  estimate(data: DataSet, system: System, options: Values): Estimate;
  readonly theory: {
    readonly method: NonNullable<Prediction["theoryMethod"]>;
    /** The optimum is sought over N from this to B. */
    readonly leastN: number;
    /** `moments` is worked out once for all of a cell's variants, and only if one asks. */
    predict(design: Design, moments: () => Moments, options: Values): PredictedError;
  };
}

/** NaN here comes from overflow, as in ∞ − ∞. It becomes infinite, so that it still sorts among the estimates. */
export function estimateOf(value: number, stable: boolean): Estimate {
  if (Number.isFinite(value)) return { value, outcome: stable ? Outcome.ok : Outcome.unstable };
  return { value: Number.isNaN(value) ? Number.POSITIVE_INFINITY : value, outcome: Outcome.diverged };
}
