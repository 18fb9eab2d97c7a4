import type { Sweep } from "@hstar/client";
import { grouped } from "@hstar/report";
import { duration, failureLines, percentDone, titleOf, workDone } from "@hstar/report/describe";
import { type HostOptions, withApi } from "../api.ts";
import { type Fact, printFacts, printJson } from "../output.ts";

export async function status(ref: string, options: HostOptions & { format: "table" | "json" }): Promise<void> {
  const sweep = await withApi(options, "read", ({ client }) => client.sweep(ref));
  if (options.format === "json") return printJson(sweep);
  await printFacts(factsOf(sweep));
}

function factsOf(sweep: Sweep): Fact[] {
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
