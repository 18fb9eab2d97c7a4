import type { TaskResult } from "@hstar/store";
import { type GridWork, taskOf } from "../work.ts";
import type { TaskContext } from "./context.ts";
import { schedule } from "./schedule.ts";

export async function handleGrid({ from }: GridWork, context: TaskContext): Promise<TaskResult> {
  const { sweep, store, compute } = context;
  const { adaptive, cellCount } = sweep.description;
  const replications = adaptive?.min ?? sweep.description.replications;
  const block = await compute("expand", { from });
  // Rows first: once they refer to a series, no concurrent delete can free what is about to be counted as reused.
  const mayReuse = await store.rows.add(sweep.number, block.rows);
  const scheduled = await schedule(block.cells, { first: 0, replications, mayReuse }, context);
  if (block.next < cellCount) scheduled.next.push(taskOf({ kind: "grid", from: block.next }));
  return { ...scheduled, failures: block.failures };
}
