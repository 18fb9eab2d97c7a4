import type { TaskResult } from "@hstar/store";
import { evenRanges, type OptimumWork, taskOf } from "../work.ts";
import type { TaskContext } from "./context.ts";

const MOST_PARTS = 32;

export async function handleOptimum(work: OptimumWork, { sweep, store, compute }: TaskContext): Promise<TaskResult> {
  const { from, to: end } = work;
  if (from === end) return {};
  const { to, ordinals, names } = await compute("batchGroups", work);
  const picked = await store.rows.pick(sweep.number, ordinals, names);
  const { optima, next } = await compute("optimise", { from, to, ordinals, picked });

  const ranges = evenRanges(next, end, Math.min(MOST_PARTS, (end - next) / (next - from)));
  return { optima, next: ranges.map((range) => taskOf({ kind: "optimum", ...range })) };
}
