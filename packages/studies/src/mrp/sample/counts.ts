import { Random, type StreamKey } from "@hstar/numerics";
import type { Process } from "../process.ts";
import type { Statistics } from "./statistics.ts";

/** Each watched state can double the number of groups. */
export const MOST_WATCHED = 8;

export interface CountsJob {
  readonly process: Process;
  readonly trajectories: number;
  readonly noise: "uniform" | "normal";
  /** Distinct states. */
  readonly watched: readonly number[];
  readonly key: StreamKey;
}

/** The estimated cost of one replication. */
export function countsCost(job: Omit<CountsJob, "key"> & { meanSteps: number }): { seconds: number; bytes: number } {
  return { seconds: 1e-9 * job.trajectories * job.meanSteps, bytes: 64 * job.process.to.length };
}

/** Each call overwrites the statistics of the last. */
export function countsSampler({
  process,
  trajectories,
  noise,
  watched,
  key,
}: CountsJob): (replication: number) => Statistics {
  const { size, start, first, to, p, mean, variance } = process;
  const random = new Random(key);
  const counts = new Float64Array(to.length);
  const rewards = new Float64Array(size);
  const visitors = new Float64Array(watched.length);
  const returns = new Float64Array(watched.length);
  const pick = (chances: Float64Array, from: number, end: number): number => {
    let u = random.uniform();
    while (from < end - 1 && u >= chances[from]) u -= chances[from++];
    return from;
  };
  return (replication) => {
    random.reset(replication);
    for (const each of [counts, rewards, visitors, returns]) each.fill(0);
    for (let i = 0; i < trajectories; i++) {
      let label = 0;
      for (let s = pick(start, 0, size); s < size; ) {
        if (watched.includes(s)) label |= 1 << watched.indexOf(s);
        const t = pick(p, first[s], first[s + 1]);
        const z = noise === "normal" ? random.normal() : Math.sqrt(12) * (random.uniform() - 0.5);
        const reward = mean[t] + Math.sqrt(variance[t]) * z;
        counts[t]++;
        rewards[s] += reward;
        for (let w = 0; w < watched.length; w++) if (label & (1 << w)) returns[w] += reward;
        s = to[t];
      }
      for (let w = 0; w < watched.length; w++) if (label & (1 << w)) visitors[w]++;
    }
    return { counts, rewards, visitors, returns };
  };
}
