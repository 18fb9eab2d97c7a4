import type { Failure } from "@hstar/client";
import type { Description, RowUpdates, Spans, TaskResult } from "@hstar/store";
import { type AggregateWork, evenRanges, TASK_ESTIMATES, taskOf } from "../work.ts";
import type { TaskContext } from "./context.ts";

/** The whole series of a range of rows, and of their baselines. */
function spansOf({ rowsPerCell, replications, baseline, layout }: Description, from: number, to: number): Spans {
  const targets = layout.targets.length;
  const wanted = new Set<number>();
  for (let ordinal = from; ordinal < to && replications > 0; ordinal++) {
    wanted.add(ordinal);
    if (baseline !== null) wanted.add(ordinal - (ordinal % rowsPerCell) + baseline * targets + (ordinal % targets));
  }
  const ordinals = [...wanted];
  return { ordinals, firsts: ordinals.map(() => 0), counts: ordinals.map(() => replications) };
}

export async function handleAggregate(
  work: AggregateWork,
  { sweep, store, compute }: TaskContext,
): Promise<TaskResult> {
  const { rowsPerCell, replications } = sweep.description;
  const failedCells = await store.sweeps.failedCells(sweep.id, work.from, work.to);
  // A cell with many long series is read a few rows at a time.
  const atOnce = Math.ceil(TASK_ESTIMATES / Math.max(1, replications));
  const rows: RowUpdates[] = [];
  const failures: Failure[] = [];

  for (let from = work.from * rowsPerCell; from < work.to * rowsPerCell; from += atOnce) {
    const to = Math.min(from + atOnce, work.to * rowsPerCell);
    const spans = spansOf(sweep.description, from, to);
    const packed = await store.chunks.read(sweep.number, spans);
    const summarised = await compute("summarise", { from, to, spans, packed, failedCells });
    rows.push(summarised.rows);
    failures.push(...summarised.failures);
    if (summarised.next < to) {
      // The theory is slow: share the remaining cells among the threads.
      const reached = summarised.next / rowsPerCell;
      const ranges = evenRanges(reached, work.to, (2 * (work.to - reached)) / (reached - work.from));
      return { rows, failures, next: ranges.map((range) => taskOf({ kind: "aggregate", ...range })) };
    }
  }
  return { rows, failures };
}
