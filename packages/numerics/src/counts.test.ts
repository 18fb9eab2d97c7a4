import { expect, test } from "vitest";
import { CountFlow } from "./counts.ts";
import { choiceOf } from "./counts-tables.ts";
import { normalCdf } from "./normal.ts";
import { Random } from "./random.ts";
import { streamKey } from "./stream-key.ts";
import { countFlowTwin, uniformSumDensity } from "./testing/counts-twin.ts";

const key = streamKey(1, "counts", {});

/** From each state's transitions, as [to, p, mean, variance]. */
function networkOf(states, components = [0, states.length], start = states.map((_, s) => (s === 0 ? 1 : 0))) {
  const first = [0];
  for (const transitions of states) first.push(first.at(-1) + transitions.length);
  const [to, p, mean, variance] = [0, 1, 2, 3].map((i) => Float64Array.from(states.flat(), (each) => each[i] ?? 0));
  return {
    size: states.length,
    start: Float64Array.from(start),
    first: Int32Array.from(first),
    to: Int32Array.from(to),
    p,
    mean,
    variance,
    components: Int32Array.from(components),
  };
}

/** Components of `width` states. The degrees run from 1 to 20, and a state's variances are alike, mixed or 0. */
function tangle(size, width) {
  const random = new Random(key, size);
  const states = Array.from({ length: size }, (_, s) => {
    const own = s - (s % width);
    const weights = Array.from({ length: 1 + ((7 * s + 4) % 20) }, () => random.uniform());
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight, j) => [
      j === 0 ? size : Math.min(size, own + random.integer(2 * width)),
      weight / total,
      random.normal(),
      [1 / 3, j % 3, 0][s % 3],
    ]);
  });
  const components = Array.from({ length: size / width + 1 }, (_, c) => c * width);
  const start = states.map((_, s) => (s % 2 ? 0 : 2 / size));
  return networkOf(states, components, start);
}

function replicate(flow, network, replication, noise, walkers) {
  const [counts, rewards] = [new Float64Array(network.to.length), new Float64Array(network.size)];
  flow.begin(key, replication, noise, walkers);
  flow.run();
  flow.collect(counts, rewards);
  return { counts, rewards };
}

function sample(network, replications, walkers) {
  const flow = new CountFlow(network);
  return Array.from({ length: replications }, (_, i) => replicate(flow, network, i, "uniform", walkers));
}

/** Pearson's statistic in standard deviations from its mean. Bins are joined until each expects 30. */
function chiSquareScore(bins, chances) {
  const counts = chances.map(() => 0);
  for (const bin of bins) counts[bin]++;
  const joined = [[0, 0]];
  for (const [bin, chance] of chances.entries()) {
    joined[0][0] += counts[bin];
    joined[0][1] += chance * bins.length;
    if (joined[0][1] >= 30) joined.unshift([0, 0]);
  }
  const [seen, expected] = joined.shift();
  joined[0] = [joined[0][0] + seen, joined[0][1] + expected];
  const statistic = joined.reduce((sum, [a, b]) => sum + (a - b) ** 2 / b, 0);
  return (statistic - (joined.length - 1)) / Math.sqrt(2 * (joined.length - 1));
}

test.each([
  { size: 6, width: 1, walkers: 1, noise: "uniform" },
  { size: 20, width: 20, walkers: 30, noise: "uniform" },
  { size: 20, width: 5, walkers: 700, noise: "uniform" },
  { size: 140, width: 70, walkers: 300, noise: "uniform" },
  { size: 1200, width: 3, walkers: 2000, noise: "normal" },
  { size: 20, width: 10, walkers: 100_000, noise: "normal" },
  { size: 4, width: 2, walkers: 2 ** 33, noise: "normal" },
])(
  "the kernel equals its twin bit for bit, on $size states with $walkers walkers",
  ({ size, width, walkers, noise }) => {
    const network = tangle(size, width);
    const flow = new CountFlow(network);
    const [counts, rewards] = [new Float64Array(network.to.length), new Float64Array(size)];
    for (const replication of [5, 0, 2 ** 32 - 1]) {
      const twin = countFlowTwin(network, new Random(key, replication), noise, walkers);
      flow.begin(key, replication, noise, walkers);
      flow.setClosed(2, true);
      expect(flow.run()).toBe(twin.run([2]));
      expect(flow.take(2)).toBe(twin.walkers[2]);
      flow.setClosed(2, false);
      flow.place(2, twin.walkers[2]);
      expect(flow.run()).toBe(twin.run([]));
      flow.collect(counts, rewards);
      expect({ counts, rewards }).toEqual({ counts: twin.counts, rewards: twin.rewards });
    }
  },
);

test("sums of uniforms are accepted exactly as their density says", () => {
  // Enough draws at the smallest count for some fifty to fall between the bounds.
  const network = networkOf([[[1, 1, 0, 1]]]);
  for (const [walkers, replications] of [
    [32, 30_000],
    [75, 3000],
  ]) {
    const random = new Random(key);
    const differing = sample(network, replications, walkers).filter(({ rewards }, replication) => {
      random.reset(replication);
      return rewards[0] !== countFlowTwin(network, random, "uniform", walkers).run([]);
    });
    expect(differing).toEqual([]);
  }
});

test.each([32, 33, 50, 200, 1000])("the density of a sum of %d uniforms lies within the kernel's bounds", (k) => {
  const deviation = Math.sqrt(k / 12);
  for (let x = 0; x < 9; x += 0.125) {
    const ratio =
      deviation * uniformSumDensity(k, k / 2 - x * deviation) * Math.sqrt(2 * Math.PI) * Math.exp(x ** 2 / 2);
    expect(ratio).toBeLessThan(1 + 1 / (3 * k));
    expect(Math.abs(ratio - 1 + (x ** 4 - 6 * x ** 2 + 3) / (20 * k))).toBeLessThan((x ** 8 + 200) / (400 * k ** 2));
  }
});

test.each([1, 2, 3])("the noise of %d walkers has the shape of that many uniforms, not of a normal", (k) => {
  const sums = sample(networkOf([[[1, 1, 0.5, 1 / 12]]]), 40_000, k).map(({ rewards }) => rewards[0]);
  expect(sums.every((sum) => sum > 0 && sum < k)).toBe(true);
  const bins = sums.map((sum) => Math.floor(20 * sum));
  const edges = Array.from({ length: 20 * k }, (_, bin) => bin / 20);
  const uniform = edges.map((edge) => uniformSumDensity(k, edge + 0.025) / 20);
  const below = (y) => normalCdf((y - k / 2) / Math.sqrt(k / 12));
  const normal = edges.map((edge) => below(edge + 0.05) - below(edge));
  expect(chiSquareScore(bins, uniform)).toBeLessThan(4);
  expect(chiSquareScore(bins, normal)).toBeGreaterThan(8);
});

test.each([
  { p: [0.5, 0.5], walkers: 3 },
  { p: [0.002, 0.3, 0.1, 0.05, 0.148, 0.2, 0.2], walkers: 133 },
  { p: [0.996, 0.001, 0.003], walkers: 1000 },
  { p: [0.04, 0.66, 0.3], walkers: 400 },
  { p: Array.from({ length: 16 }, (_, j) => (j + 1) / 136), walkers: 40 },
])("each transition's share of $walkers walkers is binomial", ({ p, walkers }) => {
  const data = sample(networkOf([p.map((chance) => [1, chance])]), 20_000, walkers);
  for (const [t, chance] of p.entries()) {
    const logs = [walkers * Math.log1p(-chance)];
    for (let k = 0; k < walkers; k++)
      logs.push(logs[k] + Math.log((chance * (walkers - k)) / ((1 - chance) * (k + 1))));
    const taken = data.map(({ counts }) => counts[t]);
    expect(chiSquareScore(taken, logs.map(Math.exp)), `transition ${t}`).toBeLessThan(4);
  }
});

test("rare transitions keep their chance, and noise its variance, among 10¹⁵ walkers", () => {
  const p = [1e-15, 1 - 1e-9 - 2e-15, 1e-9, 1e-15];
  const data = sample(networkOf([p.map((chance) => [1, chance, 0, 1])]), 10_000, 1e15);
  const average = (of) => data.reduce((sum, each) => sum + of(each), 0) / data.length;
  for (const t of [0, 2, 3]) {
    const score = ({ counts }) => (counts[t] - 1e15 * p[t]) / Math.sqrt(1e15 * p[t]);
    expect(Math.abs(average(score))).toBeLessThan(0.04);
    expect(Math.abs(average((each) => score(each) ** 2) - 1)).toBeLessThan(0.07);
  }
  expect(data.every(({ counts }) => counts.reduce((a, b) => a + b) === 1e15)).toBe(true);
  expect(Math.abs(average(({ rewards }) => rewards[0] ** 2) / 1e15 - 1)).toBeLessThan(0.06);
});

test("a rare transition keeps its chance in a small group, where no byte picks it", () => {
  const { limits, cumulative } = choiceOf(Float64Array.of(0.3, 1e-9, 0.7 - 1e-9));
  expect(limits[1]).toBe(limits[0]);
  expect(((cumulative[1] - cumulative[0]) * (1 - limits[2] / 256)) / 1e-9).toBeCloseTo(1, 8);
});
