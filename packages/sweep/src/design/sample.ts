import type { Design } from "./types.ts";

/**
 * The indexes of `size` of the design's `cells` cells that are not excluded, ascending: one from each of `size` equal
 * runs. A fixed stride would keep meeting the same value of the fastest axis, so the place within a run comes from
 * Park and Miller's generator. The first and last cells are always taken, as limits tend to break at the corners.
 */
export function* sampleCells({ excluded }: Design, cells: number, size: number): Generator<number> {
  let state = 1;
  let index = -1;
  let rank = -1;
  for (let run = 0; run < size; run++) {
    const start = Math.floor((run * cells) / size);
    const end = Math.floor(((run + 1) * cells) / size);
    state = (state * 48_271) % 2_147_483_647;
    const wanted = run === 0 ? 0 : run === size - 1 ? cells - 1 : start + (state % (end - start));
    while (rank < wanted) {
      index++;
      if (!excluded?.[index]) rank++;
    }
    yield index;
  }
}
