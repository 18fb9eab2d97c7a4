// The sum of k independent uniforms of mean 0 and variance 1, by its exact law and at a cost that does not grow with k.
//
// A few are added up. For more, x = sum/√k is drawn by rejection from the normal density φ. With f the density of x,
//
//   f/φ ≤ 1 + 1/(3k)   and   |f/φ − 1 + (x⁴ − 6x² + 3)/(20k)| ≤ (x⁸ + 200)/(400k²),
//
// by Edgeworth's expansion, with constants checked numerically. So f itself is needed in only 1.5/k² of the draws.
import { bytes, normal, uniform } from "./counts-stream";

const FEWEST_BY_REJECTION: f64 = 32;
/** Beyond this, both f and its Fourier transform are below 10⁻¹⁷. */
const REACH: f64 = 9;
const PERIOD: f64 = 20;

/** log(sin(a)/a) for |a| < π, with all its digits near 0. */
function logSinc(a: f64): f64 {
  let series: f64 = 0;
  for (let j: f64 = 28; j > 0; j -= 2) series = (-(1 + series) * a * a) / (j * (j + 1));
  return NativeMath.log1p(series);
}

/** f(x)/φ(x), from the Fourier series of f, whose transform is sinc(t·√(3/k))ᵏ. */
function densityRatio(k: f64, x: f64): f64 {
  const step = (2 * Math.PI) / PERIOD;
  let sum = 0.5;
  for (let j: f64 = 1; j * step < REACH; j++) {
    sum += NativeMath.exp(k * logSinc(j * step * sqrt(3 / k))) * NativeMath.cos(j * step * x);
  }
  return ((2 * sum) / PERIOD) * sqrt(2 * Math.PI) * NativeMath.exp(0.5 * x * x);
}

function byAdding(k: i32): f64 {
  let sum: i64 = 0;
  for (let at = inline.always(bytes(k * 4)), end = at + k * 4; at < end; at += 4) sum += load<i32>(at);
  return (f64(sum) + 0.5 * k) * (sqrt<f64>(12) / 4294967296.0);
}

export function uniformSum(k: f64): f64 {
  if (k < FEWEST_BY_REJECTION) return byAdding(i32(k));
  const small = 1 / k;
  while (true) {
    const x = inline.always(normal());
    const height = inline.always(uniform()) * (1 + small * (1.0 / 3));
    if (abs(x) >= REACH) continue;
    const x2 = x * x;
    const x4 = x2 * x2;
    const excess = height - 1 + (x4 - 6 * x2 + 3) * 0.05 * small;
    const doubt = (x4 * x4 + 200) * 0.0025 * small * small;
    if (excess < -doubt || (excess < doubt && height < densityRatio(k, x))) return x * sqrt(k);
  }
}
