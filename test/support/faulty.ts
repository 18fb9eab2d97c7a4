import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "./folders.ts";
import { studyModule } from "./sweeps.ts";

export const faultyStudy = studyModule("faulty");

export function faultySweep(changes: object = {}) {
  return { study: "faulty", replications: 1, estimators: ["count"], ...changes };
}

/** One replication in each of this many cells, each a shard of its own. */
export function shardsSweep(shards: number, parameters: object, changes: object = {}) {
  const grid = { index: { from: 1, to: shards, step: 1 } };
  return faultySweep({ parameters: { ...parameters, claim: 1.5 }, grid, ...changes });
}

/** Follows and steers the faulty study in the processes that are started with `env`. */
export function createProbe() {
  const folder = tempFolder();
  const calls = join(folder, "calls");
  const events = () => readFileSync(calls, "utf8").split("\n").slice(0, -1);
  const clear = () => writeFileSync(calls, "");
  clear();
  return {
    env: { FAULTY_FOLDER: folder },
    /** In order: `begin SEED` and `end SEED` for each call, and `fault NAME`. */
    events,
    count: (event: string) => events().filter((other) => other === event).length,
    clear,
    mend: () => writeFileSync(join(folder, "mended"), ""),
    spoil: () => rmSync(join(folder, "mended")),
  };
}
