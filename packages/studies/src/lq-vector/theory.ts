import type { Matrix } from "@hstar/numerics/matrix";
import type { Prediction, Variant } from "@hstar/study";
import type { IterationOptions } from "../td/fields.ts";
import { expectedMeans, expectedReturn, trajectoryMoments } from "./expectations.ts";
import { type Features, valueAtOrigin } from "./features.ts";
import { fixedPoint, type Means, meanPathTheta } from "./means.ts";
import type { Design } from "./model.ts";
import { populationErrorsOf, populationTd, stationaryOf } from "./population.ts";

/** A and b for unlimited trajectories, worked out once for all of a cell's variants, and only if one asks. */
export function limitMeans(design: Design): (features: Features) => Means {
  let moments: Matrix | undefined;
  const means: Partial<Record<Features, Means>> = {};
  return (features) => {
    moments ??= trajectoryMoments(design);
    means[features] ??= expectedMeans(design, features, moments);
    return means[features];
  };
}

const finiteOrNull = (value: number | null): number | null => (Number.isFinite(value) ? value : null);

export function predict(design: Design, variants: readonly Variant[]): Prediction[] {
  const { system, h } = design;
  const limit = limitMeans(design);
  const biasColumns = (value: number | null, theoryMethod: Prediction["theoryMethod"]): Partial<Prediction> => {
    const theoryBias = value === null ? null : finiteOrNull(value - system.V);
    return theoryBias === null ? {} : { theoryBias, theoryMethod };
  };

  const columnsOf = ({ estimator, options }: Variant): Partial<Prediction> => {
    if (estimator === "monte-carlo") return biasColumns(expectedReturn(design), "exact");
    const features = options.features as Features;
    const estimateAt = (theta: ArrayLike<number> | null): number | null =>
      theta && valueAtOrigin(system, features, theta);
    if (estimator === "lstd") return biasColumns(estimateAt(fixedPoint(limit(features))), "asymptotic");

    const iteration = options as IterationOptions;
    const population = { parameters: system.parameters, h, features };
    const { alphaSafe, alphaLimit } = stationaryOf(population);
    const stepSizes = { alphaSafe: finiteOrNull(alphaSafe), alphaLimit };
    if (estimator === "mean-path-td")
      return { ...stepSizes, ...biasColumns(estimateAt(meanPathTheta(limit(features), iteration)), "asymptotic") };
    if (estimator !== "population-td") return stepSizes;

    const exact = biasColumns(estimateAt(populationTd(population, iteration).theta), "exact");
    const bias = exact.theoryBias ?? Number.NaN;
    const errors = populationErrorsOf(population, iteration);
    return {
      ...stepSizes,
      ...(Number.isFinite(bias * bias) ? { ...exact, theoryMse: bias * bias, theoryVariance: 0 } : {}),
      stationaryError: errors?.last ?? null,
      errorBound: errors?.lastBound ?? null,
    };
  };
  const unknown = { theoryMse: null, theoryBias: null, theoryVariance: null, theoryMethod: null };
  return variants.map((variant) => ({ ...unknown, ...columnsOf(variant), truth: system.V }));
}
