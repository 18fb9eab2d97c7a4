import { exp, log } from "./elementary.ts";

const SQRT_TWO_PI = 2.5066282746310007;
const KNOTS_PER_UNIT = 8;
const LAST_KNOT = 6;

/** Mills' ratio at 1/8, 2/8, ..., 6, each found on first use. */
const knots = new Float64Array(LAST_KNOT * KNOTS_PER_UNIT + 1);

/** Φ(x), to a few units in the last place, however far into the lower tail. */
export function normalCdf(x: number): number {
  if (Number.isNaN(x)) return x;
  const z = Math.abs(x);
  if (z < 0.5) return 0.5 + centralMass(x);
  // Beyond these the tail rounds away.
  const tail = x < -39 || x > 9 ? 0 : density(z) * millsRatio(z);
  return x < 0 ? tail : 1 - tail;
}

/** Φ⁻¹(p), by Newton's method; NaN outside [0, 1]. */
export function normalQuantile(p: number): number {
  if (!(p >= 0 && p <= 1)) return Number.NaN;
  if (p < 0.25) return -tailQuantile(p);
  if (p > 0.75) return tailQuantile(1 - p);
  let x = 0;
  for (let i = 0; i < 6; i++) x += (p - 0.5 - centralMass(x)) / density(Math.abs(x));
  return x;
}

/** Solves ln(1 − Φ(z)) = ln p. The left side is concave, so from above the root the steps cannot overshoot. */
function tailQuantile(p: number): number {
  if (p === 0) return Number.POSITIVE_INFINITY;
  const logP = log(p);
  let z = Math.sqrt(-2 * logP);
  for (let i = 0; i < 6; i++) {
    const ratio = millsRatio(z);
    z += ratio * (log(ratio / SQRT_TWO_PI) - (z * z) / 2 - logP);
  }
  return z;
}

/** φ(z). The square of `head` is exact; rounding z² itself would cost three digits in the far tail. */
function density(z: number): number {
  const head = Math.floor(z * 65536) / 65536;
  return (exp((-head * head) / 2) * exp((-(z - head) * (z + head)) / 2)) / SQRT_TWO_PI;
}

/** Φ(x) − ½ = φ(x)·(x + x³/3 + x⁵/15 + ...), for |x| < 1. */
function centralMass(x: number): number {
  let sum = 1;
  for (let k = 31; k >= 3; k -= 2) sum = 1 + (sum * x * x) / k;
  return density(Math.abs(x)) * x * sum;
}

/**
 * R(z) = (1 − Φ(z))/φ(z), for z > 0. Where the continued fraction is slow, a Taylor series from the knot above,
 * whose coefficients follow from R′ = zR − 1. Marsaglia (2004), J. Stat. Softw. 11(4).
 */
function millsRatio(z: number): number {
  if (z > LAST_KNOT) return continuedFraction(z);
  const index = Math.ceil(z * KNOTS_PER_UNIT);
  const knot = index / KNOTS_PER_UNIT;
  knots[index] ||= continuedFraction(knot);
  const d = z - knot;
  let previous = knots[index];
  let term = (knot * previous - 1) * d;
  let correction = term;
  for (let n = 2; n <= 13; n++) {
    const next = ((knot * term + previous * d) * d) / n;
    previous = term;
    term = next;
    correction += term;
  }
  return knots[index] + correction;
}

/** Laplace's R(z) = 1/(z + 1/(z + 2/(z + ...))). Its error falls as exp(−2z√depth). */
function continuedFraction(z: number): number {
  let rest = 0;
  for (let k = 12 + Math.ceil(500 / (z * z)); k >= 1; k--) rest = k / (z + rest);
  return 1 / (z + rest);
}
