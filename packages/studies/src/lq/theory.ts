import { minimizeOnLogScale } from "@hstar/numerics";
import type { Prediction, Scalar, TheoryOptimum, Variant } from "@hstar/study";
import type { Estimator, PredictedError } from "./estimators/estimator.ts";
import { ESTIMATORS } from "./estimators/index.ts";
import { type Design, designOf, hasSafeScales, type Parameters, systemOf } from "./model.ts";
import { type Moments, momentsOf } from "./moments.ts";
import { populationTheory, stationaryOf } from "./population.ts";

function theoryOf(estimator: string): Estimator["theory"] | undefined {
  return estimator === "population-td" ? populationTheory : ESTIMATORS.get(estimator)?.theory;
}

function lazyMoments(design: Design): () => Moments {
  let shared: Moments | undefined;
  return () => (shared ??= momentsOf(design));
}

/** Null for a prediction that overflows, or whose digits are lost. */
function mseOf({ bias, variance }: PredictedError): number | null {
  const mse = bias * bias + variance;
  return Number.isFinite(mse) && variance >= 0 ? mse : null;
}

function errorColumns(error: PredictedError, theoryMethod: Prediction["theoryMethod"]): Partial<Prediction> {
  const theoryMse = mseOf(error);
  return theoryMse === null ? {} : { theoryMse, theoryBias: error.bias, theoryVariance: error.variance, theoryMethod };
}

export function predict(design: Design, variants: readonly Variant[], B: number): Prediction[] {
  const { V: truth, thetaStar } = design.system;
  const moments = lazyMoments(design);
  return variants.map(({ estimator, options }) => {
    const row: { truth: number; [column: string]: Scalar } = {
      truth,
      thetaStar,
      theoryMse: null,
      theoryBias: null,
      theoryVariance: null,
      theoryMethod: null,
    };
    if (!hasSafeScales(design)) return row;
    if (options.alpha !== undefined) {
      const { alphaSafe, alphaLimit } = stationaryOf(design);
      Object.assign(row, { alphaSafe, alphaLimit });
    }
    const theory = theoryOf(estimator);
    if (!theory) return row;
    const error = errorColumns(theory.predict(design, moments, options), theory.method);
    return Object.assign(row, error, theory.columns?.(design, moments, options, B));
  });
}

/** The least predicted MSE over real N, with the real M = B/N, given as a value of h or of N. T and B set the range. */
export function optimum(
  setting: Parameters & Readonly<Partial<Record<"T" | "B", number>>>,
  { estimator, options }: Variant,
  over: "h" | "N",
): TheoryOptimum | null {
  const { T, B } = setting;
  const theory = theoryOf(estimator);
  if (!theory || T === undefined || B === undefined || B < theory.leastN) return null;
  const system = systemOf(setting);
  const mseAt = (N: number): number => {
    const design = designOf(system, { T, N, M: B / N });
    const moments = lazyMoments(design);
    if (!hasSafeScales(design) || theory.misleads?.(design, moments, options)) return Infinity;
    return mseOf(theory.predict(design, moments, options)) ?? Infinity;
  };

  const best = minimizeOnLogScale(mseAt, theory.leastN, B);
  if (!best) return null;
  if (over === "N") return { value: best.x, mse: best.value, edge: best.edge };
  return { value: T / best.x, mse: best.value, edge: best.edge && (best.edge === "lower" ? "upper" : "lower") };
}
