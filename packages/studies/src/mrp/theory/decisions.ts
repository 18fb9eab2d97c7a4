// From the normal limit of an estimate whose variance is `variance`/n. Null where there is no sign, or no noise.
import { normalCdf, normalQuantile } from "@hstar/numerics";

/** The chance that the estimate has the wrong sign: Φ(−|truth|·√(n/variance)). */
export function wrongSignRate(truth: number, variance: number, n: number): number | null {
  return truth === 0 || variance === 0 ? null : normalCdf(-Math.abs(truth) * Math.sqrt(n / variance));
}

/** The least n that brings that chance down to alpha, below 1/2. */
export function trajectoriesNeeded(truth: number, variance: number, alpha: number): number | null {
  if (truth === 0 || variance === 0) return null;
  const ratio = normalQuantile(alpha) / truth;
  return Math.max(1, Math.ceil(ratio * variance * ratio));
}
