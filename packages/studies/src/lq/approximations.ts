// The paper's approximations to the MSE of mean-path TD, with its misprints corrected.
import { exp } from "@hstar/numerics";
import type { IterationOptions } from "../td/fields.ts";
import type { Design, System } from "./model.ts";
import type { Moments } from "./moments.ts";

export interface Truncated {
  readonly mse: number;
  /** The expansion is in x = t·α·|I2|, not in h. It is exact for t ≤ 1, and otherwise 5% out by x = 0.3. */
  readonly valid: boolean;
}

/** Cov(b, A) of one trajectory, from the variances of two blends of equal size. */
export function covarianceOf({ variance }: Moments): number {
  const weight = Math.sqrt(variance(1, 0) / variance(0, 1));
  return weight === 0 ? 0 : (variance(1, weight) - 2 * variance(1, 0)) / (2 * weight);
}

/** Second order in α: with G = b + A·θ₀, the MSE is c²·{e₀² + 2tα·e₀·E[G] + t²α²·E[G²] + t(t − 1)α²·e₀·E[AG]}. */
export function truncatedOf(
  { system: { c, thetaStar }, M }: Design,
  moments: Moments,
  options: IterationOptions,
): Truncated {
  const { alpha, updates: t, theta0 } = options;
  const { I1, I2, variance } = moments;
  const e0 = theta0 - thetaStar;
  const G = I1 + theta0 * I2;
  const firstOrder = e0 + t * alpha * G;
  const AG = t <= 1 ? 0 : I2 * G + (covarianceOf(moments) + theta0 * variance(0, 1)) / M;
  const rest = t * alpha * alpha * ((t * variance(1, theta0)) / M + (t - 1) * e0 * AG);
  return { mse: c * c * (firstOrder * firstOrder + rest), valid: t <= 1 || t * alpha * Math.abs(I2) <= 0.3 };
}

/** I1 = C11·h + C12·h² and I2 = C21·h + C22·h²; C31, C41, C51 and C320, C420, C520 do the same for B·Var b, B·Var A, B·Cov. */
export type Coefficients = Readonly<
  Record<"C11" | "C12" | "C21" | "C22" | "C23" | "C31" | "C41" | "C51" | "C320" | "C420" | "C520", number>
>;

/** The closed forms below cancel to high order in w = −2aT, and under this have fewer than four digits left. */
const LEAST_W = 0.05;

/** Σ coefficientₖ·Eᵏ. */
const series = (E: number, ...coefficients: number[]): number =>
  coefficients.reduceRight((sum, each) => sum * E + each, 0);

export function coefficientsOf({ a, c, s, kappa }: System, T: number): Coefficients | null {
  const lam = -2 * a;
  const w = lam * T;
  if (w < LEAST_W) return null;
  const [E, p, w2] = [exp(-w), c / s, w * w];
  const p2 = p * p;
  const e = series.bind(null, E);

  const m1 = (s * (w - 1 + E)) / w;
  const m2 = (s * s * e(2 * w - 3, 4, -1)) / (2 * w);
  const C11 = -(3 * m2 + c * m1);
  const C12 = ((s * s * lam) / (2 * w2)) * (p * e(w + 2, -(3 * w + 2)) + 3 * e(w + 3, -2 * (3 * w + 2), 3 * w + 1));
  const C23 = (3 * kappa * kappa * m2) / 2 + (kappa * c * s * (1 - E)) / (2 * T);

  const J1 = e(21 * w - 61, 3 * (18 * w + 23), -9 * (5 * w - 2), -29, 3);
  const J2 = e(12 * w - 31, 9 * (2 * w + 5), -9 * (2 * w + 1), -5);
  const Fbb = p2 * e(4 * w - 10, 8 * (w + 1), 2) + 12 * p * e(4 * w - 11, 10 * w + 9, -(2 * w - 3), -1) + 8 * J1;
  const Fmb = -4 * p2 * e(w - 2, w + 2) - 12 * p * e(3 * w - 7, 4 * (w + 2), -(w + 1)) - 8 * J2;
  const Fmm = 4 * p2 * e(w - 1, 1) + 12 * p * e(2 * w - 3, 4, -1) + 10 * e(6 * w - 11, 18, -9, 2);
  const Gbb =
    2 * p2 * e(w - 10, 2 * (3 * w2 + 4 * w + 4), 3 * w + 2) +
    6 * p * e(4 * w - 44, 30 * w2 + 37 * w + 36, -4 * (3 * w2 - 4 * w - 3), -(9 * w + 4)) +
    4 * e(21 * w - 244, 3 * (54 * w2 + 87 * w + 92), -9 * (30 * w2 - 7 * w - 8), -29 * (9 * w + 4), 12 * (3 * w + 1));
  const Gmb =
    p2 * e(16 - w, -2 * (4 * w2 + 7 * w + 8), -w) +
    2 * p * e(84 - w, -(55 * w2 + 81 * w + 96), 21 * w2 + 7 * w + 12, 3 * w) +
    e(28 * w + 496, -3 * (138 * w2 + 199 * w + 240), 12 * (47 * w2 + 7 * w + 12), 5 * (61 * w + 16), -12 * w) +
    ((3 * w) / p) * e(91 - 28 * w, -(106 * w + 73), 74 * w - 75, 65, -8) -
    (4 * w * J1) / p2;
  const Gmm =
    4 * p2 * e(-2, w2 + 2 * w + 2) -
    2 * p * e(11 * w + 36, -2 * (13 * w2 + 25 * w + 24), 3 * (2 * w2 + 5 * w + 4)) +
    4 * e(6 * w2 - 32 * w - 55, 3 * (18 * w2 + 37 * w + 30), -3 * (14 * w2 + 18 * w + 15), 5 * (w + 2)) +
    ((6 * w) / p) * e(16 * w - 55, 4 * (13 * w + 18), -(50 * w - 3), -20) +
    (8 * w * J2) / p2;

  const K1 = (T * s * s * s * s) / w2;
  const K2 = (K1 * lam) / w;
  return {
    C11,
    C12,
    C21: -kappa * C11,
    C22: C23 - kappa * C12,
    C23,
    C31: K1 * Fbb,
    C41: K1 * (kappa * kappa * Fbb - 2 * kappa * lam * Fmb + lam * lam * Fmm),
    C51: K1 * (lam * Fmb - kappa * Fbb),
    C320: K2 * Gbb,
    C420: K2 * (kappa * kappa * Gbb - 2 * kappa * lam * Gmb + lam * lam * Gmm),
    C520: K2 * (lam * Gmb - kappa * Gbb),
  };
}

/** MSE ≈ C0 + C1·h + C2·h². Its vertex lies at x = t/(2t − 1), so it is a guide for one update only. */
export interface Quadratic {
  readonly C0: number;
  readonly C1: number;
  readonly C2: number;
  /** Null unless C1 < 0 < C2, as is `mseStar`. */
  readonly hStar: number | null;
  readonly mseStar: number | null;
}

/** An infinite budget gives the large-budget form. */
export function quadraticOf(
  { c, kappa, thetaStar }: System,
  C: Coefficients,
  B: number,
  options: IterationOptions,
): Quadratic {
  const { alpha, updates: t, theta0 } = options;
  const e0 = theta0 - thetaStar;
  const noise = (X: number, Y: number, Z: number): number =>
    ((t * alpha * alpha) / B) * (t * (X + 2 * theta0 * Z + theta0 * theta0 * Y) + (t - 1) * e0 * (Z + theta0 * Y));
  const pull = alpha * e0 * C.C21;
  const C0 = c * c * e0 * e0;
  const C1 = c * c * (2 * t * e0 * pull + noise(C.C31, C.C41, C.C51));
  const curvature = 2 * t * alpha * e0 * (theta0 * C.C23 - kappa * e0 * C.C12) + t * (2 * t - 1) * pull * pull;
  const C2 = c * c * (curvature + noise(C.C320, C.C420, C.C520));
  const hasVertex = C1 < 0 && C2 > 0;
  return {
    C0,
    C1,
    C2,
    hStar: hasVertex ? -C1 / (2 * C2) : null,
    mseStar: hasVertex ? C0 - (C1 * C1) / (4 * C2) : null,
  };
}

/** The vertex as T and B/T grow. Null where there is none. */
export function longHorizonOf({ a, sigma, L, kappa, thetaStar }: System, options: IterationOptions): number | null {
  const { alpha, updates, theta0 } = options;
  const k = 2 * a + 3 * L;
  const noise = sigma * sigma * k;
  const below = (12 * a * a * L * L * theta0) / (theta0 - thetaStar) + noise * noise * (2 * updates - 1) * alpha;
  const hStar = (-4 * a * a * L * k) / (kappa * below);
  return updates > 0 && hStar > 0 && hStar < Infinity ? hStar : null;
}
