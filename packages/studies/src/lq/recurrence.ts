/** Closed forms cancel when less than this much decay fits in a trajectory; `iterateSlowly` then takes over. */
export const SLOW_DECAY = 0.5;

/**
 * Takes n steps, n real, of the linear recurrence x ← x + Δx, by Newton's series (1 + Δ)ⁿ = Σ C(n, j)·Δʲ.
 * The eigenvalues of Δ must lie in (−1, 0]; it needs few terms, and loses no digits, while n·Δ is small.
 */
export function iterateSlowly(
  start: readonly number[],
  n: number,
  delta: (x: readonly number[]) => number[],
): number[] {
  const total = [...start];
  let term = start;
  for (let j = 1, moved = true; moved && j <= 200; j++) {
    const next = delta(term);
    const ratio = (n - j + 1) / j;
    moved = false;
    for (let i = 0; i < total.length; i++) {
      next[i] *= ratio;
      moved ||= total[i] + next[i] !== total[i];
      total[i] += next[i];
    }
    term = next;
  }
  return total;
}
