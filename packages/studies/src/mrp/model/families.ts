import type { Values } from "@hstar/study";
import { LRUCache } from "lru-cache";
import type { Process } from "../process.ts";
import { compile } from "./compile.ts";
import { parseCanonical } from "./explicit.ts";
import type { Family } from "./family.ts";
import { funnel } from "./funnel.ts";
import { fork, meeting, offset, randomWalk } from "./lanes.ts";
import { cyclic, layered } from "./layered.ts";

export const FAMILIES: Readonly<Record<string, Family<Values>>> = {
  layered,
  cyclic,
  meeting,
  funnel,
  offset,
  fork,
  "random-walk": randomWalk,
};

/** Roughly, of the processes alone; what the solver and the samplers derive from each goes when it does. */
const CACHE_BYTES = 100_000_000;
const built = new LRUCache<string, Process>({
  max: 256,
  maxSize: CACHE_BYTES,
  sizeCalculation: ({ size, to }, key) => Math.min(CACHE_BYTES, 2 * key.length + 120 * size + 28 * to.length),
});

function remembered(key: string, build: () => Process): Process {
  const process = built.get(key) ?? build();
  built.set(key, process);
  return process;
}

/** The process of a cell, which has either a `family` with its parameters or the canonical text of a `process`. */
export function processOf(cell: Values): Process {
  const { process } = cell;
  if (typeof process === "string") return remembered(process, () => compile(parseCanonical(process)));
  const family = FAMILIES[cell.family as string];
  const values = Object.entries(family.parameters).map(([name, fallback]) => [name, cell[name] ?? fallback]);
  return remembered(JSON.stringify([cell.family, values]), () => family.draft(Object.fromEntries(values)).finish());
}
