import type { SubmitOptions, Sweep, TableName } from "@hstar/client";
import type { Format } from "@hstar/report";
import { titleOf } from "@hstar/report/describe";
import { type Api, type HostOptions, withApi } from "../api.ts";
import { computeToEnd } from "../compute-to-end.ts";
import type { ExitCode } from "../exit-code.ts";
import { reportEnd } from "../follow.ts";
import { note } from "../output.ts";
import { makeOutputFolder, writeCharts, writeTables } from "../output-folder.ts";
import { readSweepFile, submitFile } from "../sweep-file.ts";
import { printTable } from "../tables.ts";

interface RunOptions extends HostOptions, SubmitOptions {
  readonly table?: TableName;
  readonly format: Format;
  readonly out?: string;
}

export async function run(path: string, options: RunOptions): Promise<ExitCode> {
  const { table, format, out } = options;
  const file = await readSweepFile(path);
  if (out !== undefined) await makeOutputFolder(out);
  return withApi(options, "compute", async (api) => {
    const submitted = await submitFile(api.client, file, options);
    note(`Sweep ${titleOf(submitted)}`);
    const sweep = await computeToEnd(api, submitted);
    const code = reportEnd(sweep);
    if (sweep.state === "cancelled") return code;
    // Files first: a reader that closes the pipe early ends the command.
    if (out !== undefined) {
      await writeTables(api, sweep, out);
      await writeCharts(api, sweep, out);
    }
    if (format === "table") note("");
    await printTable(api, sweep, table ?? (await mainTable(api, sweep)), format);
    return code;
  });
}

async function mainTable({ client }: Api, { id, layout }: Sweep): Promise<TableName> {
  const hasOptimum = layout.optimize && (await client.page(id, "optimum", { limit: 1 })).rows.length > 0;
  return hasOptimum ? "optimum" : "results";
}
