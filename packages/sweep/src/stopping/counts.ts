export function nextCount(count: number, max: number): number {
  return Math.min(2 * count, max);
}

/** The only counts at which anything is decided: min, 2 min, 4 min, ... and max. */
export function countsOf(min: number, max: number): number[] {
  return min < max ? [min, ...countsOf(nextCount(min, max), max)] : [max];
}
