import type { Range } from "@hstar/store";

/** A run of replications in which the same rows lack estimates. */
interface Gap {
  readonly first: number;
  readonly count: number;
  /** Positions in `stored`. */
  readonly rows: readonly number[];
}

/** The parts of a range that `stored` does not cover, in order. */
function uncovered([first, count]: Range, stored: readonly Range[]): Range[] {
  const gaps: Range[] = [];
  let at = first;
  for (const [start, length] of [...stored.toSorted((a, b) => a[0] - b[0]), [first + count, 0]]) {
    const end = Math.min(start, first + count);
    if (end > at) gaps.push([at, end - at]);
    at = Math.max(at, start + length);
  }
  return gaps;
}

/** Where any row lacks estimates within a range, given what each has stored. */
export function findGaps(range: Range, stored: readonly (readonly Range[])[]): Gap[] {
  const missing = stored.map((ranges) => uncovered(range, ranges));
  const edges = [...new Set(missing.flat().flatMap(([first, count]) => [first, first + count]))].sort((a, b) => a - b);
  const current = missing.map(() => 0);
  const gaps: Gap[] = [];
  for (let i = 0; i + 1 < edges.length; i++) {
    const first = edges[i];
    const rows: number[] = [];
    for (const [row, ranges] of missing.entries()) {
      if (current[row] < ranges.length && ranges[current[row]][0] + ranges[current[row]][1] <= first) current[row]++;
      if (current[row] < ranges.length && ranges[current[row]][0] <= first) rows.push(row);
    }
    if (rows.length > 0) gaps.push({ first, count: edges[i + 1] - first, rows });
  }
  return gaps;
}
