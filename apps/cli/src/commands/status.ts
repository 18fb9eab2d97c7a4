import type { Sweep } from "@hstar/client";
import { grouped, printable, wrap } from "@hstar/report";
import { type HostOptions, withApi } from "../api.ts";
import { duration, failureLines, percentDone, titleOf, workDone } from "../describe.ts";
import { printJson, printLines, terminalWidth } from "../output.ts";

const LABEL_WIDTH = 11;

export async function status(ref: string, options: HostOptions & { format: "table" | "json" }): Promise<void> {
  const sweep = await withApi(options, "read", ({ client }) => client.sweep(ref));
  if (options.format === "json") return printJson(sweep);
  const lines = factsOf(sweep).flatMap(([label, text]) =>
    (text === null ? [] : wrap(printable(text), terminalWidth() - LABEL_WIDTH)).map(
      (line, i) => (i === 0 ? label : "").padEnd(LABEL_WIDTH) + line,
    ),
  );
  await printLines(lines);
}

function factsOf(sweep: Sweep): (readonly [string, string | null])[] {
  const { progress, provenance } = sweep;
  return [
    ["sweep", titleOf(sweep)],
    ["study", sweep.study],
    ["state", sweep.state],
    ["progress", `${percentDone(sweep)} of ${grouped(progress.total)}: ${workDone(progress)}`],
    ["waiting", sweep.waitingFor],
    ["submitted", provenance.submittedAt],
    ["finished", provenance.finishedAt],
    ["CPU time", duration(provenance.cpuSeconds)],
    ...sweep.notes.map((text) => ["note", text] as const),
    ...failureLines(sweep).map((text) => ["failure", text] as const),
  ];
}
