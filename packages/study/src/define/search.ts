import { type Minimum, minimizeOnLogScale } from "@hstar/numerics";

/** Up to this many whole numbers are all tried. */
const MOST_TRIED = 4096;

type Curve = (x: number) => number;

function overReals(f: Curve, low: number, high: number): Minimum | null {
  if (low > 0) return minimizeOnLogScale(f, low, high);
  const at = (t: number): number => (2 - t) * low + (t - 1) * high;
  const best = minimizeOnLogScale((t) => f(at(t)), 1, 2);
  return best && { ...best, x: at(best.x) };
}

function wholeCandidates(f: Curve, low: number, high: number): number[] {
  if (high - low < MOST_TRIED) return Array.from({ length: high - low + 1 }, (_, i) => low + i);
  // Straight lines between the whole numbers, since a search cannot tell which way to go on a flat step.
  const joined: Curve = (x) => {
    const whole = Math.floor(x);
    return x === whole ? f(x) : (whole + 1 - x) * f(whole) + (x - whole) * f(whole + 1);
  };
  const best = overReals(joined, low, high);
  return best ? [Math.floor(best.x), Math.ceil(best.x)] : [];
}

/** The least of f between the least and the greatest of `values`, and never above f at any of them. */
export function searchAmong(f: Curve, values: readonly number[], whole: boolean): Minimum | null {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  if (low === high) return null;
  const found = whole ? wholeCandidates(f, low, high) : [overReals(f, low, high)?.x ?? low];
  let best: Minimum | null = null;
  for (const x of [...found, ...values]) {
    const value = f(x);
    if (value < (best?.value ?? Infinity)) best = { x, value, edge: x === low ? "lower" : x === high ? "upper" : null };
  }
  return best;
}
