import { pathsBytes, WALKERS } from "@hstar/numerics";
import type { Process } from "../process.ts";

/** CPU seconds, as measured on one core: while the tables fit in the cache, and what is added once they do not. */
const SECONDS = {
  step: { near: 3.3e-9, far: 1.5e-8 },
  visit: { near: 1e-8, far: 1.5e-7 },
  transition: { near: 1.5e-9, far: 7e-9 },
  watched: { near: 1e-8, far: 5e-8 },
  replication: 5e-7,
  trajectory: 2e-8,
  /** The wait for each step's lookups, which the walkers share. */
  latency: 8e-9,
  recordedStep: 1.5e-8,
};
/** The sizes at which half of the lookups miss the cache. */
const CACHED = { transitions: 40_000, watched: 20_000 };
/** A kept trajectory's arrays, in multiples of the mean length. They double, and cycles give lengths a geometric tail. */
const ROOM = { acyclic: 2, cyclic: 16 };

interface PathsJob {
  readonly process: Process;
  readonly trajectories: number;
  readonly watched: readonly number[];
  readonly meanSteps: number;
  /** Whether whole trajectories are handed on. */
  readonly recorded: boolean;
}

function secondsOf({ near, far }: { near: number; far: number }, size: number, cached: number): number {
  return near + (far * size) / (size + cached);
}

/** The estimated cost of sampling one replication. */
export function pathsCost(job: PathsJob): { seconds: number; bytes: number } {
  const { process, trajectories, meanSteps, recorded } = job;
  const transitions = process.to.length;
  const watched = job.watched.length;
  const walkers = Math.max(1, Math.min(WALKERS, trajectories));
  const step =
    secondsOf(SECONDS.step, transitions, CACHED.transitions) +
    secondsOf(SECONDS.visit, watched, CACHED.watched) * (watched / process.size) +
    SECONDS.latency / walkers +
    (recorded ? SECONDS.recordedStep : 0);
  const tallying =
    SECONDS.replication +
    transitions * secondsOf(SECONDS.transition, transitions, CACHED.transitions) +
    watched * secondsOf(SECONDS.watched, watched, CACHED.watched);
  const kept = recorded ? 12 * walkers * (process.acyclic ? ROOM.acyclic : ROOM.cyclic) * meanSteps : 0;
  return {
    seconds: tallying + trajectories * (SECONDS.trajectory + meanSteps * step),
    bytes: pathsBytes(process, watched) + kept,
  };
}
