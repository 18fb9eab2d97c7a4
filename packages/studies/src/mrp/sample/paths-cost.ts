import { pathsBytes, WALKERS } from "@hstar/numerics";
import type { Process } from "../process.ts";

/** CPU seconds, as measured on one core. */
const SECONDS = {
  replication: 5e-7,
  trajectory: 1.5e-8,
  step: 4e-9,
  /** More for each step, once the tables have outgrown the cache. */
  distantStep: 1.5e-8,
  recordedStep: 5e-9,
  visit: 1e-8,
  transition: 2e-9,
  watched: 1e-8,
};
const CACHED_TRANSITIONS = 30_000;
/** Lengths have geometric tails, and a kept trajectory's arrays double: this many times the mean is ample. */
const LONGEST = 16;

interface PathsJob {
  readonly process: Process;
  readonly trajectories: number;
  readonly watched: readonly number[];
  readonly meanSteps: number;
  /** Whether whole trajectories are handed on. */
  readonly recorded: boolean;
}

/** The estimated cost of sampling one replication. */
export function pathsCost({ process, trajectories, watched, meanSteps, recorded }: PathsJob): {
  seconds: number;
  bytes: number;
} {
  const transitions = process.to.length;
  const distant = transitions / (transitions + CACHED_TRANSITIONS);
  const step =
    SECONDS.step +
    distant * SECONDS.distantStep +
    (watched.length / process.size) * SECONDS.visit +
    (recorded ? SECONDS.recordedStep : 0);
  const tallying =
    SECONDS.replication + transitions * SECONDS.transition * (1 + 2 * distant) + watched.length * SECONDS.watched;
  const kept = recorded ? 12 * Math.min(WALKERS, trajectories) * (process.acyclic ? 2 : LONGEST) * meanSteps : 0;
  return {
    seconds: tallying + trajectories * (SECONDS.trajectory + meanSteps * step),
    bytes: pathsBytes(process, watched.length) + kept,
  };
}
