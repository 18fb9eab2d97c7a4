import type { TaskResult } from "@hstar/store";
import { findGaps } from "../gaps.ts";
import { batchesOf, type CellToDo } from "../sharding.ts";
import { type GridWork, type Piece, taskOf } from "../work.ts";
import type { TaskContext } from "./context.ts";

export async function handleGrid({ from }: GridWork, { sweep, store, compute }: TaskContext): Promise<TaskResult> {
  const { replications, cellCount } = sweep.description;
  const block = await compute("expand", { from });
  // Rows first: once they refer to a series, no concurrent delete can free what is about to be counted as reused.
  const mayReuse = await store.rows.add(sweep.number, block.rows);
  const ordinals = block.cells.flatMap((cell) => cell.ordinals);
  const spans = { ordinals, firsts: ordinals.map(() => 0), counts: ordinals.map(() => replications) };
  const stored = mayReuse ? await store.chunks.stored(sweep.number, spans) : ordinals.map(() => []);

  let position = 0;
  let missing = 0;
  const cells = block.cells.map(({ index, seconds, ordinals: { length } }): CellToDo => {
    const gaps = findGaps([0, replications], stored.slice(position, position + length));
    position += length;
    for (const { count } of gaps) missing += count;
    const pieces = gaps.map(({ first, count }): Piece => [index, first, count, seconds]);
    return { index, pieces, estimates: sweep.description.rowsPerCell * replications };
  });

  const total = cells.length * replications;
  const next = batchesOf(cells, sweep.description);
  if (block.next < cellCount) next.push(taskOf({ kind: "grid", from: block.next }));
  return { next, total, reused: total - missing, failures: block.failures };
}
