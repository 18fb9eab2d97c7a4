import type { Description } from "@hstar/store";
import { evenRanges, type Piece, TASK_ESTIMATES, type Task, taskOf } from "./work.ts";

type Shape = Pick<Description, "rowsPerCell" | "cpuSeconds">;

/** A task spawns about this many shards at most. Those that are then too long split again when they run. */
const MOST_SHARDS = 256;

/** Short shards spread a small sweep over the threads; long ones cost a large sweep less bookkeeping. */
function shardSeconds({ cpuSeconds }: Shape): number {
  return Math.min(1.5, Math.max(0.2, cpuSeconds / 64));
}

/** A piece's size in shards, by time or by memory. */
function weightOf([, , count, seconds]: Piece, shape: Shape): number {
  return Math.max((count * seconds) / shardSeconds(shape), (count * shape.rowsPerCell) / TASK_ESTIMATES);
}

/** Cuts long pieces and gathers short ones, so that each shard is of about the same size. */
export function shardsOf(pieces: readonly Piece[], shape: Shape, most: number = MOST_SHARDS): Task[] {
  const total = pieces.reduce((sum, piece) => sum + weightOf(piece, shape), 0);
  const capacity = Math.max(1, total / most);
  const shards: Piece[][] = [];
  let room = 0;
  for (const piece of pieces) {
    const [cell, first, count, seconds] = piece;
    for (const { from, to } of evenRanges(first, first + count, weightOf(piece, shape) / capacity)) {
      const part: Piece = [cell, from, to - from, seconds];
      const weight = weightOf(part, shape);
      if (shards.length === 0 || weight > room) {
        shards.push([]);
        room = capacity;
      }
      shards[shards.length - 1].push(part);
      room -= weight;
    }
  }
  return shards.map((shard) => taskOf({ kind: "shard", pieces: shard }));
}

export interface CellToDo {
  readonly index: number;
  /** What is not stored yet. */
  readonly pieces: readonly Piece[];
}

/** Gathers neighbouring cells into batches: each an aggregation task that waits for the batch's shards. */
export function batchesOf(cells: readonly CellToDo[], replications: number, shape: Shape): Task[] {
  const batches: CellToDo[][] = [];
  let room = 0;
  for (const cell of cells) {
    const computing = cell.pieces.reduce((sum, piece) => sum + weightOf(piece, shape), 0);
    const weight = Math.max(computing, (shape.rowsPerCell * replications) / TASK_ESTIMATES);
    if (batches.length === 0 || weight > room) {
      batches.push([]);
      room = 1;
    }
    batches[batches.length - 1].push(cell);
    room -= weight;
  }
  return batches.map((batch) => {
    const pieces = batch.flatMap((cell) => cell.pieces);
    const shards = shardsOf(pieces, shape, Math.ceil((4 * MOST_SHARDS) / (batches.length + 3)));
    return taskOf({ kind: "aggregate", cells: batch.map(({ index }) => index), replications }, shards);
  });
}
