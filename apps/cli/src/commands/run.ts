import { isFinished, type SubmitOptions, type Sweep, type SweepSummary, type TableName } from "@hstar/client";
import type { Format } from "@hstar/report";
import { closingLine, titleOf } from "@hstar/report/describe";
import { type Api, type HostOptions, withApi } from "../api.ts";
import type { ExitCode } from "../exit-code.ts";
import { isAbandoned, noteDetached, reportEnd } from "../follow.ts";
import { note } from "../output.ts";
import { makeOutputFolder, writeCharts, writeTables } from "../output-folder.ts";
import { showProgress } from "../progress.ts";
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

/** Shows the sweep's progress, and returns it as it ended. */
export async function computeToEnd(api: Api, sweep: Sweep): Promise<Sweep> {
  try {
    await showProgress(keepComputing(api, sweep.id));
  } catch (error) {
    if (api.signal.aborted) await leave(api, sweep);
    throw error;
  }
  return api.client.sweep(sweep.id);
}

async function mainTable({ client }: Api, { id, layout }: Sweep): Promise<TableName> {
  const hasOptimum = layout.optimize && (await client.page(id, "optimum", { limit: 1 })).rows.length > 0;
  return hasOptimum ? "optimum" : "results";
}

/** A data folder's new owner computes only the sweeps that it is asked for, so ask whenever the owner changes. */
async function* keepComputing({ client, signal }: Api, id: string): AsyncGenerator<SweepSummary> {
  let asked = false;
  const ask = async (sweep: SweepSummary): Promise<void> => {
    asked = true;
    if (!isFinished(sweep)) await client.resume(id);
  };
  for await (const sweep of client.watch(id, { signal, onReconnect: ask })) {
    // The owner can also change during the submission, before there is a connection to lose.
    if (!isAbandoned(sweep)) yield sweep;
    else if (!asked) await ask(sweep);
  }
}

async function leave({ client, embedded }: Api, sweep: Sweep): Promise<void> {
  if (!embedded) return noteDetached(sweep);
  note(closingLine(await client.cancel(sweep.id)));
  note("What was computed is stored: the same command carries on from there.");
}
