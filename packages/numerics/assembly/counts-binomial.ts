import { uniform } from "./counts-stream";

/** log Γ(z) less Stirling's approximation of it. */
function stirlingError(z: f64): f64 {
  let below: f64 = 0;
  for (; z < 16; z++) below += (z + 0.5) * NativeMath.log1p(1 / z) - 1;
  const w = 1 / (z * z);
  return below + (1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w * (1.0 / 1680 - w / 1188)))) / z;
}

/** log(P(k)/P(m)), arranged to keep its digits at any n. */
function logRatio(n: f64, p: f64, k: f64, m: f64): f64 {
  const d = k - m;
  return (
    d * NativeMath.log(((n - k + 1) * p) / ((k + 1) * (1 - p))) -
    (m + 0.5) * NativeMath.log1p(d / (m + 1)) -
    (n - m + 0.5) * NativeMath.log1p(-d / (n - m + 1)) +
    (stirlingError(m + 1) - stirlingError(k + 1)) +
    (stirlingError(n - m + 1) - stirlingError(n - k + 1))
  );
}

function byInversion(n: f64, p: f64): f64 {
  const odds = p / (1 - p);
  const none = NativeMath.exp(n * NativeMath.log1p(-p));
  // Rounding can leave the chances a little short of the uniform, and then it is drawn again.
  while (true) {
    let u = uniform();
    for (let k: f64 = 0, chance = none; chance > 0; k++) {
      if (u < chance) return k;
      u -= chance;
      chance *= (odds * (n - k)) / (k + 1);
    }
  }
}

/** Transformed rejection, for np ≥ 10. Hörmann (1993), J. Stat. Comput. Simul. 46, 101, algorithm BTRS. */
function byRejection(n: f64, p: f64): f64 {
  const deviation = sqrt(n * p * (1 - p));
  const b = 1.15 + 2.53 * deviation;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  while (true) {
    const u = uniform() - 0.5;
    const v = uniform();
    const edge = 0.5 - abs(u);
    const k = floor(((2 * a) / edge + b) * u + (n * p + 0.5));
    if (k < 0 || k > n) continue;
    if (edge >= 0.07 && v <= 0.92 - 4.2 / b) return k;
    const height = (v * (2.83 + 5.1 / b) * deviation) / (a / (edge * edge) + b);
    if (NativeMath.log(height) <= logRatio(n, p, k, floor((n + 1) * p))) return k;
  }
}

/** An exact draw of the successes in n trials, for p ≤ ½, at a cost that does not grow with n. */
export function binomial(n: f64, p: f64): f64 {
  return n * p < 10 ? byInversion(n, p) : byRejection(n, p);
}
