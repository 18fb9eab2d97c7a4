import { MOST_NARROW, sweepOrder } from "@hstar/numerics";
import type { Process } from "../process.ts";

// Measured, in nanoseconds.
const REPLICATION = 900;
const LABEL = 100;
const GROUP = 18;
const MOVE = 8;
const NARROW_WALKER = 0.08;
const WIDE_WALKER = 6;
const BINOMIAL = 65;
const TABLE_ENTRY = 0.7;
/** Tables of this many transitions no longer fit the cache, and take twice the time. */
const UNCACHED = 1_000_000;
/** With cycles the steps are spread less evenly, which makes for fewer groups. */
const CYCLIC_SHARE = 0.55;

/** Splitting a group whose expected size is k, which may be below 1. */
function groupCost(k: number, degree: number): number {
  const walker = degree > MOST_NARROW ? WIDE_WALKER * (32 - Math.clz32(degree)) : NARROW_WALKER * degree;
  const moves = degree > MOST_NARROW ? 0 : MOVE * Math.min(k, degree);
  return GROUP * Math.min(k, 1) + moves + Math.min(k * walker, BINOMIAL * (degree - 1));
}

/** The chance of a step that must wait for the next pass, averaged over the states. */
function backwardShare(process: Process): number {
  const { size, first, to, p } = process;
  if (process.acyclic) return 0;
  const passed = new Uint8Array(size + 1);
  let sum = 0;
  for (const s of sweepOrder(process)) {
    passed[s] = 1;
    for (let t = first[s]; t < first[s + 1]; t++) sum += passed[to[t]] * p[t];
  }
  return sum / size;
}

/**
 * Roughly how many labels hold many walkers. Watched states that can only be started in exclude each other. The rest
 * could each double the number, but few of their combinations are common.
 */
function commonLabels({ size, to, startStates }: Process, watched: readonly number[]): number {
  const entered = new Uint8Array(size + 1);
  for (const s of to) entered[s] = 1;
  const later = watched.filter((s) => entered[s]).length;
  const atStart = Math.min(startStates.length, 1 + watched.length - later);
  return atStart * (1 + (later * (later + 1)) / 2);
}

/** The estimated cost of one replication, as if the steps were spread evenly over states and labels. */
export function countsCost(job: {
  readonly process: Process;
  readonly trajectories: number;
  readonly watched: readonly number[];
  readonly meanSteps: number;
}): { seconds: number; bytes: number } {
  const { process, trajectories, watched, meanSteps } = job;
  const { size, startStates } = process;
  const transitions = process.to.length;
  const labels = commonLabels(process, watched);
  const passes = 1 + meanSteps * backwardShare(process);
  // Each pass leaves 1 − 1/passes of the walkers for the next. They are costed in stretches that lose up to a half.
  const stretch = Math.max(1, passes / 2);
  let perState = 0;
  let k = (trajectories * meanSteps) / (size * labels * passes);
  for (let i = 0; i < 64; i++, k *= 1 - stretch / passes) perState += stretch * groupCost(k, transitions / size);
  const moving =
    groupCost(trajectories, startStates.length) + size * labels * perState * (process.acyclic ? 1 : CYCLIC_SHARE);
  const tables = (1 + Math.min(1, transitions / UNCACHED)) * (moving + TABLE_ENTRY * (transitions + size));
  return {
    seconds: 1e-9 * (REPLICATION + LABEL * labels + tables),
    bytes: 76 * (transitions + startStates.length) + 84 * size,
  };
}
