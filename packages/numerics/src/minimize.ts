import { exp, log } from "./elementary.ts";

const POINTS_PER_E_FOLD = 8;
const LEAST_POINTS = 32;
/** How closely a dip is located, in ln x. */
const TOLERANCE = 1e-7;
/** A dip must beat an end by this share, which is more than rounding can. */
const MARGIN = 1e-12;
const GOLDEN_SECTION = (3 - Math.sqrt(5)) / 2;

export interface Minimum {
  readonly x: number;
  readonly value: number;
  readonly edge: "lower" | "upper" | null;
}

/**
 * The least of f ≥ 0 over 0 < low ≤ x ≤ high. A curve may dip several times, so this scans ln x, refines every dip
 * and compares them with both ends. f is Infinity where it is unknown; the result is null if that is everywhere.
 */
export function minimizeOnLogScale(f: (x: number) => number, low: number, high: number): Minimum | null {
  const width = log(high / low);
  const last = Math.max(LEAST_POINTS, Math.ceil(width * POINTS_PER_E_FOLD));
  const step = width / last;
  const at = (position: number): number => low * exp(position * step);
  const curve = (position: number): number => f(at(position));

  const scan = [f(low)];
  for (let i = 1; i < last; i++) scan.push(curve(i));
  scan.push(f(high));

  let best: Minimum =
    scan[0] <= scan[last] ? { x: low, value: scan[0], edge: "lower" } : { x: high, value: scan[last], edge: "upper" };
  for (let i = 0; i <= last; i++) {
    const left = Math.max(i - 1, 0);
    const right = Math.min(i + 1, last);
    if (scan[i] > Math.min(scan[left], scan[right]) || scan[i] === Math.max(scan[left], scan[right])) continue;
    const dip = refine(curve, { left, right, position: i, value: scan[i] }, TOLERANCE / step);
    if (dip.value < best.value * (1 - MARGIN)) best = { x: at(dip.position), value: dip.value, edge: null };
  }
  return Number.isFinite(best.value) ? best : null;
}

type Bracket = Readonly<Record<"left" | "right" | "position" | "value", number>>;

/** Golden-section search about the best point so far; it needs no smoothness, so a wall of Infinity does no harm. */
function refine(
  f: (position: number) => number,
  { left, right, position, value }: Bracket,
  tolerance: number,
): Bracket {
  while (right - left > tolerance) {
    const far = right - position > position - left ? right : left;
    const probe = position + GOLDEN_SECTION * (far - position);
    const probed = f(probe);
    if (probed < value) {
      if (probe > position) left = position;
      else right = position;
      position = probe;
      value = probed;
    } else if (probe > position) right = probe;
    else left = probe;
  }
  return { left, right, position, value };
}
