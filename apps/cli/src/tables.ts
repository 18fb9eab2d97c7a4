import type { Sweep, TableName } from "@hstar/client";
import { type Format, formatTable, TableNotes } from "@hstar/report";
import { HstarError } from "@hstar/study";
import type { Api } from "./api.ts";
import { note, print, terminalWidth } from "./output.ts";

/** The table on standard output, and its notes on standard error. */
export async function printTable(
  { client, signal }: Api,
  sweep: Sweep,
  name: TableName,
  format: Format,
): Promise<void> {
  if (name === "optimum" || name === "profile") requireOptimum(sweep, name);
  const notes = new TableNotes();
  const table = notes.observe(await client.table(sweep.id, name));
  const view = { table: name, layout: sweep.layout, width: terminalWidth() };
  for await (const chunk of formatTable(format, table, view)) await print(chunk, signal);

  // Rows that could not run are explained once: by the table where it has them, else by the sweep.
  const general = sweep.notes.filter((text) => !notes.statuses.some((status) => text.includes(status)));
  const all = [...general, ...notes.list()];
  if (all.length > 0 && format === "table") note("");
  for (const text of all) note(text);
}

function requireOptimum({ id, layout, state }: Sweep, name: TableName): void {
  if (layout.optimize === null) {
    throw new HstarError({
      code: "no_optimum",
      message: `This sweep has no ${name} table, as it optimizes over nothing.`,
      remedy: `Add \`optimize: { over: AXIS }\` to its file, or read \`hstar results ${id}\`.`,
    });
  }
  if (!state.startsWith("completed")) {
    throw new HstarError({
      code: "not_completed",
      message: `This sweep is ${state}, and its ${name} table is made when it completes.`,
      remedy: `\`hstar results ${id}\` shows the rows so far.`,
    });
  }
}
