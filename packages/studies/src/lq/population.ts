import { exp, expm1 } from "@hstar/numerics";
import type { IterationOptions } from "../td/fields.ts";
import type { Estimator } from "./estimators/estimator.ts";
import { growth, growthMinusOne, meanPathTd } from "./estimators/mean-path-td.ts";
import type { Design } from "./model.ts";
import { stationaryMoments } from "./moments.ts";

export interface Stationary {
  /** E[φ²] */
  readonly C: number;
  /** −E[u] */
  readonly Bh: number;
  /** The fixed point of population TD. */
  readonly thetaTD: number;
  /** The bounds hold up to this step size. */
  readonly alphaSafe: number;
  /** Population TD converges exactly below this step size. */
  readonly alphaLimit: number;
}

/** Squared distances of the value function from the fixed point's, under the stationary law. */
export interface PopulationErrors {
  readonly last: number;
  /** Null above `alphaSafe`. */
  readonly lastBound: number | null;
  /** For the mean of θ₀ … θₜ₋₁. */
  readonly averaged: number;
  /** Null above `alphaSafe`, and before the first update. */
  readonly averagedBound: number | null;
}

export function stationaryOf({ system: { c, s, L, kappa }, h, g }: Design): Stationary {
  const level = (s + c) * (s + c);
  const C = level + 2 * s * s;
  const lost = -expm1(L * h);
  const Bh = lost * level - 2 * s * s * expm1(kappa * h);
  return { C, Bh, thetaTD: (-h * s * (3 * s + c)) / Bh, alphaSafe: lost / ((1 + g) * (1 + g) * C), alphaLimit: 2 / Bh };
}

/** With q = 1 − α·Bh and d = θ₀ − θ_TD, the last iterate's error is C·d²·q²ᵗ ≤ C·d²·exp(−α(1 − g)·C·t). */
export function populationErrorsOf(design: Design, { alpha, updates, theta0 }: IterationOptions): PopulationErrors {
  const { C, Bh, thetaTD, alphaSafe } = stationaryOf(design);
  const squared = (theta0 - thetaTD) * (theta0 - thetaTD);
  const rate = -alpha * expm1(design.system.L * design.h) * updates;
  const mean = alpha * Bh * updates === 0 ? 1 : growthMinusOne(-alpha * Bh, updates) / (-alpha * Bh * updates);
  const isSafe = alpha <= alphaSafe;
  return {
    last: C * squared * growth(-alpha * Bh, 2 * updates),
    lastBound: isSafe ? C * squared * exp(-rate * C) : null,
    averaged: C * squared * mean * mean,
    averagedBound: isSafe && updates > 0 ? squared / rate : null,
  };
}

/** Mean-path TD's, with nothing random left to linearise. */
export const populationTheory: Estimator["theory"] = {
  method: "exact",
  leastN: 4,
  predict: (design, _, options) => meanPathTd.theory.predict(design, () => stationaryMoments(design), options),
  columns(design, _, options) {
    const { last, lastBound } = populationErrorsOf(design, options as IterationOptions);
    return { stationaryError: last, errorBound: lastBound };
  },
};
