import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sweep, TableName } from "@hstar/client";
import { formatTable } from "@hstar/report";
import { HstarError, messageOf } from "@hstar/study";
import type { Api } from "./api.ts";
import { note } from "./output.ts";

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
