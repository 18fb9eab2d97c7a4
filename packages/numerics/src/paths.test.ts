import { expect, test } from "vitest";
import { pathsSampler } from "./paths.ts";
import { Random } from "./random.ts";
import { streamKey } from "./stream-key.ts";
import { pathsTwin } from "./testing/paths-twin.ts";

const key = streamKey(1, "study", {});

/** Each row lists a state's transitions as [to, p]. */
function chainOf(start, rows) {
  const all = rows.flat();
  const first = new Int32Array(rows.length + 1);
  for (const [s, row] of rows.entries()) first[s + 1] = first[s] + row.length;
  return {
    size: rows.length,
    start: Float64Array.from(rows, (_, s) => start[s] ?? 0),
    first,
    to: Int32Array.from(all, ([to]) => to),
    p: Float64Array.from(all, ([, p]) => p),
    mean: Float64Array.from(all, (_, t) => (t % 7) / 3 - 1),
    variance: Float64Array.from(all, (_, t) => (t % 3) / 5),
  };
}

/** State s has s + 1 transitions to anywhere, and ends with chance `end`. */
function tangle(size, end) {
  const random = new Random(key, size);
  const rowOf = (_, s) => {
    const weights = Array.from({ length: s + 1 }, () => random.uniform());
    const sum = weights.reduce((a, b) => a + b);
    return [...weights.map((weight) => [random.integer(size), ((1 - end) * weight) / sum]), [size, end]];
  };
  return chainOf([0.2, 0, 0.5, 0.3], Array.from({ length: size }, rowOf));
}

function keep(sample, request) {
  const paths = [];
  const onPath = (states, rewards, length) => paths.push([states.slice(0, length), rewards.slice(0, length)]);
  return { totals: sample({ ...request, onPath }), paths };
}

test.each([
  { size: 4, end: 0.5, trajectories: 1 },
  { size: 9, end: 0.3, trajectories: 63 },
  { size: 9, end: 0.9, trajectories: 700 },
  { size: 40, end: 0.01, trajectories: 65 },
  { size: 5, end: 0.0005, trajectories: 2 },
])("the kernel equals its twin bit for bit: $trajectories trajectories that end with chance $end", (shape) => {
  const chain = tangle(shape.size, shape.end);
  for (const noise of ["uniform", "normal"] as const) {
    for (const watched of [[], [2, 0], [...chain.start.keys()]]) {
      const request = { chain, trajectories: shape.trajectories, noise, watched, key };
      const sample = pathsSampler(request);
      sample(0);
      const expected = keep((each) => pathsTwin(each, 7), request);
      expect(sample(7)).toEqual(expected.totals);
      expect(keep((each) => pathsSampler(each)(7), request)).toEqual(expected);
    }
  }
});

test("a word that equals its threshold is settled by the fraction beyond 32 bits", () => {
  let taken = 0;
  for (let replication = 0; replication < 400; replication++) {
    // The second word picks the first transition. Its column is made to tie, a quarter in its favour.
    const random = new Random(key, replication);
    random.bits();
    const word = random.bits();
    const column = (word >>> 6) & 1;
    const p = ((word >>> 7) * 64 + (word & 63) + 0.25) / 2 ** 32;
    const chances = column === 0 ? [p, 1 - p] : [1 - p, p];
    const chain = chainOf([1], [chances.map((chance) => [1, chance])]);
    const request = { chain, trajectories: 1, noise: "normal", watched: [0], key } as const;
    const totals = pathsSampler(request)(replication);
    expect(totals).toEqual(pathsTwin(request, replication));
    taken += totals.counts[column];
  }
  expect(Math.abs(taken - 100)).toBeLessThan(4 * Math.sqrt(400 * 0.25 * 0.75));
});

test("samplers that take turns, outgrow the memory or throw do not disturb each other", () => {
  const small = { chain: tangle(6, 0.2), trajectories: 50, noise: "uniform", watched: [0, 3], key } as const;
  const sample = pathsSampler(small);
  const expected = pathsTwin(small, 3);
  expect(sample(3)).toEqual(expected);

  const lane = Array.from({ length: 20_000 }, (_, s) => [[s + 1, 1]]);
  const { visitors } = pathsSampler({ ...small, chain: chainOf([1], lane), watched: [...lane.keys()] })(0);
  expect(new Set(visitors)).toEqual(new Set([50]));
  expect(sample(3)).toEqual(expected);

  const onPath = () => {
    throw new Error("stop");
  };
  expect(() => pathsSampler({ ...small, onPath })(0)).toThrow("stop");
  expect(sample(3)).toEqual(expected);
});
