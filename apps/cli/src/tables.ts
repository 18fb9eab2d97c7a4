import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sweep, TableName } from "@hstar/client";
import { type Format, formatTable, TableNotes } from "@hstar/report";
import { HstarError, messageOf } from "@hstar/study";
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

export async function makeOutputFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
  } catch (cause) {
    const message = `Cannot make the folder ${folder}: ${messageOf(cause)}.`;
    throw new HstarError({ code: "unwritable_folder", message, remedy: "Give --out another folder." }, { cause });
  }
}

/** The sweep and its tables of summaries. The replications, which can be billions of rows, are left to their command. */
export async function writeTables({ client, signal }: Api, sweep: Sweep, folder: string): Promise<void> {
  const { id, layout } = sweep;
  const names: readonly TableName[] = layout.optimize ? ["results", "optimum", "profile"] : ["results"];
  await writeFile(join(folder, "sweep.json"), `${JSON.stringify(sweep, null, 2)}\n`);
  for (const name of names) {
    const table = await client.table(id, name);
    for (const format of ["csv", "json"] as const) {
      const file = createWriteStream(join(folder, `${name}.${format}`));
      await pipeline(formatTable(format, table, { table: name, layout }), file, { signal });
    }
  }
  note(`Wrote ${names.join(", ")} and sweep.json to ${folder}.`);
}
