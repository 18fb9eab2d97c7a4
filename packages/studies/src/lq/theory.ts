import type { Prediction, TheoryOptimum, Variant } from "@hstar/study";
import { minimizeOnLogScale } from "../minimize.ts";
import { estimatorOf } from "./estimators/index.ts";
import type { Cell } from "./layout.ts";
import { type Design, designOf, hasSafeScales, systemOf } from "./model.ts";
import { type Moments, momentsOf } from "./moments.ts";

/** A prediction that overflows, or whose digits are lost, is null. */
export function predict(design: Design, variants: readonly Variant[]): Prediction[] {
  const { V: truth, thetaStar } = design.system;
  const unknown = { truth, theoryMse: null, theoryBias: null, theoryVariance: null, theoryMethod: null, thetaStar };
  if (!hasSafeScales(design)) return variants.map(() => unknown);

  let shared: Moments | undefined;
  const moments = (): Moments => (shared ??= momentsOf(design));
  return variants.map((variant) => {
    const { theory } = estimatorOf(variant);
    const { bias, variance } = theory.predict(design, moments, variant.options);
    const theoryMse = bias * bias + variance;
    if (!(Number.isFinite(theoryMse) && variance >= 0)) return unknown;
    return { truth, theoryMse, theoryBias: bias, theoryVariance: variance, theoryMethod: theory.method, thetaStar };
  });
}

/** The least predicted MSE over real N, with the real M = B/N, given as a value of h or of N. */
export function optimum(setting: Omit<Cell, "N">, variant: Variant, over: "h" | "N"): TheoryOptimum | null {
  const { T, B } = setting;
  const { leastN } = estimatorOf(variant).theory;
  if (B < leastN) return null;
  const system = systemOf(setting);
  const variants = [variant];
  const mseAt = (N: number): number =>
    predict(designOf(system, { T, N, M: B / N }), variants)[0].theoryMse ?? Number.POSITIVE_INFINITY;

  const best = minimizeOnLogScale(mseAt, leastN, B);
  if (!best) return null;
  if (over === "N") return { value: best.x, mse: best.value, edge: best.edge };
  return { value: T / best.x, mse: best.value, edge: best.edge && (best.edge === "lower" ? "upper" : "lower") };
}
