import type { Row, SweepSummary } from "@hstar/client";
import { type Format, formatCsv, layOut, Rank } from "@hstar/report";
import { type Column, isHstarError } from "@hstar/study";
import { type HostOptions, withApi } from "../api.ts";
import { percentDone } from "../describe.ts";
import { note, print, printJson, printLines, terminalWidth, textColumn } from "../output.ts";

const CSV_COLUMNS: readonly Column[] = [
  ...["id", "name", "study", "state", "submittedAt", "finishedAt"].map((name) => ({ name, type: "text" as const })),
  ...["total", "computed", "reused", "failedCells"].map((name) => ({ name, type: "integer" as const })),
];

export async function list(options: HostOptions & { format: Format; limit?: number }): Promise<void> {
  const sweeps: SweepSummary[] = [];
  let emptiness = "There are no sweeps yet.";
  await withApi(options, "read", async ({ client }) => {
    for await (const sweep of client.sweeps()) if (sweeps.push(sweep) === options.limit) break;
  }).catch((error) => {
    if (!isHstarError(error) || error.code !== "no_data") throw error;
    emptiness = error.message;
  });
  if (options.format === "json") return printJson(sweeps);
  if (options.format === "csv") {
    for await (const chunk of formatCsv({ columns: CSV_COLUMNS, pages: [sweeps.map(rowOf)] })) await print(chunk);
    return;
  }
  if (sweeps.length === 0) return note(`${emptiness} Try \`hstar run example:budget\`.`);

  const column = (title: string, rank: number, textOf: (sweep: SweepSummary) => string) =>
    textColumn(title, sweeps.map(textOf), rank);
  const length = uniqueLength(sweeps.map(({ id }) => id));
  const columns = [
    column("id", Rank.essential, ({ id }) => (options.limit === undefined ? id.slice(0, length) : id)),
    column("name", Rank.essential, ({ name }) => name ?? ""),
    column("study", Rank.main, ({ study }) => study),
    column("state", Rank.essential, ({ state }) => state),
    column("done", Rank.main + 2, (sweep) => percentDone(sweep).padStart(4)),
    column("submitted (UTC)", Rank.main + 1, ({ provenance }) => provenance.submittedAt.slice(0, 16).replace("T", " ")),
  ];
  await printLines(layOut(columns, terminalWidth()));
}

function rowOf({ id, name, study, state, failedCells, progress, provenance }: SweepSummary): Row {
  const { submittedAt, finishedAt } = provenance;
  return { id, name, study, state, submittedAt, finishedAt, ...progress, failedCells };
}

/** How much of the ids tells them apart, and at least eight characters. */
function uniqueLength(ids: readonly string[]): number {
  let length = 8;
  while (new Set(ids.map((id) => id.slice(0, length))).size < new Set(ids).size) length++;
  return length;
}
