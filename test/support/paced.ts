import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startEmbedded } from "./embedded.ts";
import { tempFolder } from "./folders.ts";
import { finished, studyModule, tablesOf } from "./sweeps.ts";

export const pacedStudy = studyModule("paced");

/** A sweep that takes one thread this many seconds, nearly all of them spent waiting. */
export function pacedSweep({ seconds = 2, cells = 4, seed = 1 } = {}) {
  const replications = 50;
  return {
    study: "paced",
    seed,
    replications,
    parameters: { wait: seconds / cells / replications },
    grid: { scale: Array.from({ length: cells }, (_, i) => i + 1) },
    estimators: ["noise"],
    ...(cells > 1 && { optimize: { over: "scale" } }),
  };
}

/** Holds a worker that is started with `env` in mid-shard, until it is opened. */
export function createGate() {
  const folder = tempFolder();
  const calls = join(folder, "calls");
  return {
    env: { PACED_GATE: folder },
    calls: () => (existsSync(calls) ? readFileSync(calls, "utf8").split("\n").length - 1 : 0),
    open: () => writeFileSync(join(folder, "open"), ""),
  };
}

/** Each file's tables from a run that nothing disturbs. */
export async function undisturbedTables(files: object[]) {
  const { client, serve } = await startEmbedded(["--study", pacedStudy], { env: { PACED_HURRY: "1" } });
  const tables = [];
  for (const file of files) {
    const { id } = await client.submit(file);
    await finished(client, id);
    tables.push(await tablesOf(client, id));
  }
  serve.kill("SIGKILL");
  return tables;
}
