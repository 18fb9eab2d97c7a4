import { aliasBuilder, aliasColumns } from "../alias.ts";
import type { PathsRequest, PathTotals } from "../paths.ts";
import { COLUMN_BYTES, NOISE_SCALE, WALKERS } from "../paths-tables.ts";
import { Random } from "../random.ts";

interface Walker {
  readonly states: number[];
  readonly rewards: number[];
  /** The total reward at each time, with means and noise summed apart. */
  readonly before: number[];
  means: number;
  noises: number;
}

const total = (values: Iterable<number>): number => [...values].reduce((sum, value) => sum + value, 0);

/** `pathsSampler` in plain TypeScript, from the public stream and with every trajectory kept whole. */
export function pathsTwin(
  { chain, trajectories, noise, watched, key, onPath }: PathsRequest,
  replication: number,
): PathTotals {
  const { size, start, first, to, p, mean, variance } = chain;
  const random = new Random(key, replication);
  const noiseRandom = new Random([~key[0] >>> 0, key[1], key[2], key[3]], replication);
  const scales = variance.map((each) => Math.sqrt(each) * NOISE_SCALE[noise]);
  const picker = (chances: ArrayLike<number>): ((word: number) => number) => {
    const { thresholds, aliases, ties } = aliasBuilder(chances.length)(chances);
    return (word) => {
      const columns = aliasColumns(chances.length);
      const c = Math.floor(word / COLUMN_BYTES) % columns;
      const level = Math.floor(word / COLUMN_BYTES / columns) * COLUMN_BYTES + (word % COLUMN_BYTES);
      return (level === thresholds[c] ? random.uniform() < ties[c] : level < thresholds[c]) ? c : aliases[c];
    };
  };
  const starts = [...start.keys()].filter((s) => start[s] > 0);
  const pickStart = picker(starts.map((s) => start[s]));
  const pickFrom = Array.from({ length: size }, (_, s) => picker(p.subarray(first[s], first[s + 1])));

  const counts = new Float64Array(to.length);
  const noises = new Float64Array(to.length);
  const [visitors, returns, visits, everyReturns] = [0, 1, 2, 3].map(() => new Float64Array(watched.length));
  const finish = ({ states, rewards, before }: Walker): void => {
    onPath?.(Int32Array.from(states), Float64Array.from(rewards), states.length);
    for (const [position, state] of watched.entries()) {
      const atVisits = before.filter((_, step) => states[step] === state);
      if (atVisits.length === 0) continue;
      visitors[position]++;
      returns[position] += before[states.length] - atVisits[0];
      visits[position] += atVisits.length;
      everyReturns[position] += atVisits.length * before[states.length] - total(atVisits);
    }
  };

  const newWalker = (): Walker => ({ states: [], rewards: [], before: [0], means: 0, noises: 0 });
  const pool = Array.from({ length: Math.min(WALKERS, trajectories) }, newWalker);
  let unstarted = trajectories - pool.length;
  for (let turn = 0; pool.length > 0; turn = turn < pool.length ? turn : 0) {
    const word = random.bits();
    const z = noise === "normal" ? noiseRandom.normal() : noiseRandom.bits() | 1;
    const walker = pool[turn];
    const { states } = walker;
    let next: number;
    if (states.length === 0) next = starts[pickStart(word)];
    else {
      const s = states[states.length - 1];
      const t = first[s] + pickFrom[s](word);
      walker.means += mean[t];
      walker.noises += scales[t] * z;
      walker.rewards.push(mean[t] + scales[t] * z);
      walker.before.push(walker.means + walker.noises);
      counts[t]++;
      noises[t] += z;
      next = to[t];
    }
    if (next < size) {
      states.push(next);
      turn++;
      continue;
    }
    finish(walker);
    if (unstarted-- > 0) pool[turn++] = newWalker();
    else {
      pool[turn] = pool[pool.length - 1];
      pool.pop();
    }
  }
  const earned = counts.map((count, t) => mean[t] * count + scales[t] * noises[t]);
  const rewards = Float64Array.from({ length: size }, (_, s) => total(earned.subarray(first[s], first[s + 1])));
  return { counts, rewards, visitors, returns, visits, everyReturns };
}
