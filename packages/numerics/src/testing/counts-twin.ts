// CountFlow in plain TypeScript, from the same draws. Where the kernel accepts a draw by a bound or a series, the twin
// works out the density from its definition.
import {
  type Choice,
  choiceOf,
  MOST_NARROW,
  MOST_SINGLY,
  NARROW_CROWD,
  type Network,
  sweepOrder,
  WIDE_CROWD,
} from "../counts-tables.ts";
import { exp, log1p } from "../elementary.ts";
import type { Random } from "../random.ts";

/** The density at y of a sum of k uniforms on (0, 1), by the recurrence of B-splines. */
export function uniformSumDensity(k: number, y: number): number {
  const whole = Math.floor(y);
  if (whole < 0 || whole >= k) return 0;
  const f = new Float64Array(whole + 1);
  f[0] = 1;
  for (let n = 2; n <= k; n++) {
    for (let j = whole; j >= 0; j--) {
      const at = y - whole + j;
      f[j] = (at * f[j] + (j > 0 ? (n - at) * f[j - 1] : 0)) / (n - 1);
    }
  }
  return f[whole];
}

function uniformSum(random: Random, bytes: (count: number) => number[], k: number): number {
  if (k < 32) {
    const words = new Int32Array(Uint8Array.from(bytes(4 * k)).buffer);
    return words.reduce((sum, word) => sum + word + 0.5, 0) * (Math.sqrt(12) / 4294967296);
  }
  const deviation = Math.sqrt(k / 12);
  for (;;) {
    const x = random.normal();
    const height = (random.uniform() * (1 + 1 / (3 * k)) * exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
    if (height < deviation * uniformSumDensity(k, k / 2 + x * deviation)) return x * Math.sqrt(k);
  }
}

function binomial(random: Random, n: number, p: number): number {
  const growth = (k: number): number => (p * (n - k)) / ((1 - p) * (k + 1));
  if (n * p < 10) {
    let k = 0;
    for (let u = random.uniform(), chance = exp(n * log1p(-p)); u >= chance; chance *= growth(k++)) u -= chance;
    return k;
  }
  const deviation = Math.sqrt(n * p * (1 - p));
  const b = 1.15 + 2.53 * deviation;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  const mode = Math.floor((n + 1) * p);
  for (;;) {
    const u = random.uniform() - 0.5;
    const edge = 0.5 - Math.abs(u);
    const height = (random.uniform() * (2.83 + 5.1 / b) * deviation) / (a / (edge * edge) + b);
    const k = Math.floor(((2 * a) / edge + b) * u + (n * p + 0.5));
    if (k < 0 || k > n) continue;
    let ratio = 1;
    for (let j = mode; j < k && ratio >= height; j++) ratio *= growth(j);
    for (let j = mode; j > k && ratio >= height; j--) ratio /= growth(j - 1);
    if (height <= ratio) return k;
  }
}

/** The pieces of a group, in the order of their moves: which transition, and how many take it. */
function split(
  random: Random,
  bytes: (count: number) => number[],
  { limits, cumulative, chances }: Choice,
  count: number,
): [number, number][] {
  const degree = limits.length;
  const narrow = degree <= MOST_NARROW;
  if (degree === 1 || count >= degree * (narrow ? NARROW_CROWD : WIDE_CROWD)) {
    return Array.from(chances, (chance, j) => {
      const drawn = j < degree - 1 && count > 0 ? binomial(random, count, Math.abs(chance)) : 0;
      const moved = chance > 0 ? drawn : count - drawn;
      count -= moved;
      return [j, moved];
    });
  }
  const picks = (narrow ? bytes(count) : [])
    .map((byte) => limits.findIndex((limit) => (byte ^ 128) < limit))
    .filter((j) => j >= 0);
  const pieces: [number, number][] =
    count <= MOST_SINGLY
      ? picks.map((j) => [j, 1])
      : Array.from(limits, (_, j) => [j, picks.filter((pick) => pick === j).length]);
  for (let i = picks.length; i < count; i++) {
    const u = random.uniform();
    pieces.push([cumulative.findIndex((entry) => u < entry), 1]);
  }
  return pieces;
}

/** One replication. `walkers` holds those who wait at each state, and `run` moves all but those at `closed` states. */
export function countFlowTwin(network: Network, random: Random, noise: "uniform" | "normal", entering: number) {
  const { size, start, first, to, p, mean, variance, components } = network;
  const walkers = new Float64Array(size + 1);
  const counts = new Float64Array(to.length);
  const rewards = new Float64Array(size);
  const ahead: number[] = [];
  const bytes = (count: number): number[] => {
    while (ahead.length < count) ahead.push(...new Uint8Array(Uint32Array.of(random.bits()).buffer));
    return ahead.splice(0, count);
  };

  const order = sweepOrder(network);
  const starts = order.filter((s) => start[s] > 0);
  const entrance = choiceOf(Float64Array.from(starts, (s) => start[s]));
  for (const [j, moved] of split(random, bytes, entrance, entering)) walkers[starts[j]] += moved;

  function run(closed: readonly number[]): number {
    let earned = 0;
    const debts = new Map<number, { s: number; owed: number }>();
    const ready = (s: number): boolean => walkers[s] > 0 && !closed.includes(s);

    function empty(s: number): void {
      const count = walkers[s];
      const mixed = new Set(variance.subarray(first[s], first[s + 1])).size > 1;
      let reward = 0;
      walkers[s] = 0;
      for (const [j, moved] of split(random, bytes, choiceOf(p.subarray(first[s], first[s + 1])), count)) {
        const t = first[s] + j;
        counts[t] += moved;
        walkers[to[t]] += moved;
        reward += moved * mean[t];
        const debtor = mixed ? t : first[s];
        if (moved > 0) debts.set(debtor, { s, owed: (debts.get(debtor)?.owed ?? 0) + moved });
      }
      rewards[s] += reward;
      earned += reward;
    }

    for (let c = 1; c < components.length; c++) {
      const states = order.subarray(components[c - 1], components[c]);
      while (states.some(ready)) for (const s of states) if (ready(s)) empty(s);
    }
    for (const [t, { s, owed }] of [...debts].reverse()) {
      if (variance[t] === 0) continue;
      const sum = noise === "uniform" ? uniformSum(random, bytes, owed) : random.normal() * Math.sqrt(owed);
      rewards[s] += Math.sqrt(variance[t]) * sum;
      earned += Math.sqrt(variance[t]) * sum;
    }
    return earned;
  }

  return { walkers, counts, rewards, run };
}
