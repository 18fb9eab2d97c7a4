import { cholesky, flow, identity, type Matrix, scale } from "@hstar/numerics/matrix";

/** dx = D·x·dt + σ·dw seen every h, exactly: xₖ₊₁ = F·xₖ + factor·ξₖ, with ξₖ standard normal. */
export interface Discretised {
  /** exp(D·h) */
  readonly F: Matrix;
  /** The covariance of one step's noise. */
  readonly Sigma: Matrix;
  /** Sigma's lower-triangular Cholesky factor. Null if rounding or underflow has left Sigma singular. */
  readonly factor: Matrix | null;
}

/** Sigma is taken as an integral, since Σ∞ − F·Σ∞·F′ loses its digits for small h. */
export function discretise(drift: Matrix, sigma: number, h: number): Discretised {
  const { exponential: F, integral } = flow(drift, identity(drift.rows), h);
  const unit = cholesky(integral);
  return { F, Sigma: scale(integral, sigma * sigma), factor: unit && scale(unit, sigma) };
}
