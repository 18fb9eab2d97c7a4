import type { Prediction, Scalar, Values } from "@hstar/study";
import type { Estimate } from "../../td/outcome.ts";
import type { DataSet } from "../data-set.ts";
import type { Design, System } from "../model.ts";
import type { Moments } from "../moments.ts";

export interface PredictedError {
  readonly bias: number;
  readonly variance: number;
}

/** An estimator that needs only a data set's sums. */
export interface Estimator {
  estimate(data: DataSet, system: System, options: Values): Estimate;
  readonly theory: {
    readonly method: NonNullable<Prediction["theoryMethod"]>;
    /** The optimum is sought over N from this to B. */
    readonly leastN: number;
    /** `moments` is worked out once for all of a cell's variants, and only if one asks. */
    predict(design: Design, moments: () => Moments, options: Values): PredictedError;
    /** Where the prediction is known to mislead, so that the search for an optimum must pass by. */
    misleads?(design: Design, moments: () => Moments, options: Values): boolean;
    /** Further columns, which the search for an optimum does not need. */
    columns?(design: Design, moments: () => Moments, options: Values, B: number): Record<string, Scalar>;
  };
}
