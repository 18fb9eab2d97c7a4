import { exp, expm1, log1p, pow } from "@hstar/numerics";
import type { IterationOptions } from "../../td/fields.ts";
import { estimateOf } from "../../td/outcome.ts";
import { longHorizonOf, quadraticOf, truncatedOf } from "../approximations.ts";
import { coefficientsOf } from "../coefficients.ts";
import type { DataSet } from "../data-set.ts";
import type { Estimator } from "./estimator.ts";

/** (1 + x)ᵗ, without rounding 1 + x where x may be small. */
export function growth(x: number, t: number): number {
  return x > -0.5 ? exp(t * log1p(x)) : pow(1 + x, t);
}

/** (1 + x)ᵗ − 1, accurate for small t·x. */
export function growthMinusOne(x: number, t: number): number {
  return x > -0.5 ? expm1(t * log1p(x)) : pow(1 + x, t) - 1;
}

/** θ_t = θ_LSTD + qᵗ·(θ₀ − θ_LSTD), where q = 1 + αA and θ_LSTD = −b/A. */
export function finalTheta({ A, b }: Pick<DataSet, "A" | "b">, { alpha, updates, theta0 }: IterationOptions): number {
  if (updates === 0) return theta0;
  if (A === 0) return theta0 + updates * alpha * b;
  const limit = -b / A;
  const moved = growthMinusOne(alpha * A, updates);
  // Measured from the nearer end, so that the farther one costs no digits.
  if (Math.abs(moved) < 0.5) return theta0 + moved * (theta0 - limit);
  return limit + growth(alpha * A, updates) * (theta0 - limit);
}

/** θ ← θ + α·(b + A·θ), in closed form. It tends to LSTD exactly when −2 < αA < 0, and is otherwise unstable. */
export const meanPathTd: Estimator = {
  estimate(data, { c }, options) {
    const { alpha } = options as IterationOptions;
    return estimateOf(c * finalTheta(data, options as IterationOptions), data.A < 0 && alpha * data.A > -2);
  },

  theory: {
    method: "linearised",
    leastN: 2,
    // The delta method about A = I2 and b = I1; db and dA are the derivatives of θ_t there.
    predict({ system: { c, thetaStar }, M }, moments, options) {
      const { alpha, updates, theta0 } = options as IterationOptions;
      if (updates === 0) return { bias: c * (theta0 - thetaStar), variance: 0 };
      const { I1, I2, residual, variance } = moments();
      const x = alpha * I2;
      const limit = -I1 / I2;
      const gap = theta0 - limit;
      const moved = growthMinusOne(x, updates);
      const error = Math.abs(moved) < 0.5 ? theta0 - thetaStar + moved * gap : growth(x, updates) * gap - residual / I2;
      const db = moved / I2;
      const dA = limit * db + updates * alpha * growth(x, updates - 1) * gap;
      return { bias: c * error, variance: variance(c * db, c * dA) / M };
    },
    // Near αA = −2 the linearised curve has a narrow dip, where in truth many data sets blow up.
    // A is skewed, hence the wide margin.
    misleads({ M }, moments, options) {
      const { alpha, updates } = options as IterationOptions;
      const { I2, variance } = moments();
      const spread = alpha * Math.sqrt(variance(0, 1) / M);
      return (updates - 1) * spread > 1 && alpha * I2 - 6 * spread < -2;
    },
    columns(design, moments, values, B) {
      const { system, h, N } = design;
      const options = values as IterationOptions;
      const { mse, valid } = truncatedOf(design, moments(), options);
      const coefficients = coefficientsOf(system, h * N);
      const quadratic = coefficients && quadraticOf(system, coefficients, B, options);
      return {
        mseTruncated: Number.isNaN(mse) ? null : mse,
        truncationValid: valid,
        mseQuadratic: quadratic && quadratic.C0 + h * (quadratic.C1 + h * quadratic.C2),
        hStarQuadratic: quadratic?.hStar ?? null,
        mseStarQuadratic: quadratic?.mseStar ?? null,
        hStarLongHorizon: longHorizonOf(system, options),
      };
    },
  },
};
