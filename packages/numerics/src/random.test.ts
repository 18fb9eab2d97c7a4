import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { normalCdf, normalQuantile } from "./normal.ts";
import { Random } from "./random.ts";
import { streamKey } from "./stream-key.ts";
import { wasm } from "./wasm.ts";

const key = streamKey(1, "study", { size: 3 });

const KINDS = [
  { fill: "fillNormal", draw: "normal", Draws: Float64Array },
  { fill: "fillUniform", draw: "uniform", Draws: Float64Array },
  { fill: "fillBits", draw: "bits", Draws: Uint32Array },
];

function take(random, { fill, Draws }, count) {
  const draws = new Draws(count);
  random[fill](draws);
  return draws;
}

/** Pearson's statistic for equally likely bins, in standard deviations from its mean. */
function chiSquareScore(counts) {
  const expected = counts.reduce((a, b) => a + b) / counts.length;
  const statistic = counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  return Math.abs(statistic - (counts.length - 1)) / Math.sqrt(2 * (counts.length - 1));
}

// The test vectors published with Random123.
test.each([
  ["0 0 0 0 0 0", "6627e8d5 e169c58d bc57ac4c 9b00dbd8"],
  ["ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff", "408f276d 41c83b0e a20bc7c6 6d5451fd"],
  ["243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0", "d16cfe09 94fdcceb 5001e420 24126ea1"],
])("Philox gives the known answer for %s", (input, output) => {
  const words = (text) => text.split(" ").map((word) => Number.parseInt(word, 16));
  const { philox, memory, scratchDraws } = wasm();
  philox(scratchDraws(), ...words(input));
  expect([...new Uint32Array(memory.buffer, scratchDraws(), 4)]).toEqual(words(output));
});

test("the words are those of two xoshiro256++ generators that Philox seeds", () => {
  const { philox, memory, scratchDraws } = wasm();
  for (let word = 0; word < 4; word++) philox(scratchDraws() + 16 * word, 7, 12 + word, key[2], key[3], key[0], key[1]);
  const seeds = new BigUint64Array(memory.buffer, scratchDraws(), 8).slice();
  const got = new BigUint64Array(take(new Random(key, 7), KINDS[2], 400).buffer);

  const wrap = (x) => BigInt.asUintN(64, x);
  const rotate = (x, by) => wrap(x << by) | (x >> (64n - by));
  for (const lane of [0, 1]) {
    let [a, b, c, d] = seeds.filter((_, i) => i % 2 === lane);
    for (let i = lane; i < got.length; i += 2) {
      expect(got[i]).toBe(wrap(rotate(wrap(a + d), 23n) + a));
      [a, b, c, d] = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ wrap(b << 17n), rotate(d ^ b, 45n)];
    }
  }
});

test("the streams keep their bits, on which every stored estimate rests", () => {
  const digest = createHash("sha256");
  for (const kind of KINDS) digest.update(take(new Random(key, 5), kind, 200_000));
  expect(digest.digest("hex")).toMatchInlineSnapshot(
    `"2f7318c8f249e270cd4795df43556f503f0be13f0f0f132e0cdf33557172f991"`,
  );
});

test("normals have the moments and the tails of the normal law", () => {
  const random = new Random(key);
  const draws = new Float64Array(2 ** 16);
  const n = 2 ** 25;
  const powers = new Float64Array(8);
  const limits = [2, 3, 4, 4.25, 4.5, 5];
  const beyond = limits.map(() => 0);
  let neighbours = 0;
  for (let done = 0; done < n; done += draws.length) {
    random.fillNormal(draws);
    for (let i = 0; i < draws.length; i++) {
      const x = draws[i];
      for (let m = 0, power = x; m < 8; m++, power *= x) powers[m] += power;
      for (let j = 0; j < limits.length && Math.abs(x) > limits[j]; j++) beyond[j]++;
      neighbours += x * draws[(i + 1) % draws.length];
    }
  }
  const moment = (m) => (m === 0 ? 1 : m % 2 ? 0 : (m - 1) * moment(m - 2));
  for (let m = 1; m <= 8; m++) {
    const se = Math.sqrt((moment(2 * m) - moment(m) ** 2) / n);
    expect(Math.abs(powers[m - 1] / n - moment(m)), `moment ${m}`).toBeLessThan(4 * se);
  }
  for (const [j, limit] of limits.entries()) {
    const expected = 2 * normalCdf(-limit) * n;
    expect(Math.abs(beyond[j] - expected), `beyond ${limit}`).toBeLessThan(4 * Math.sqrt(expected));
  }
  expect(Math.abs(neighbours)).toBeLessThan(4 * Math.sqrt(n));
});

test("the first draws of successive replications follow their laws", () => {
  const random = new Random(key);
  const edges = Array.from({ length: 50 }, (_, i) => normalQuantile((i + 1) / 50));
  const [normals, uniforms, integers] = [0, 1, 2].map(() => new Array(50).fill(0));
  for (let replication = 0; replication < 100_000; replication++) {
    random.reset(replication);
    const x = random.normal();
    normals[edges.findIndex((edge) => x < edge)]++;
    uniforms[Math.floor(50 * random.uniform())]++;
    integers[random.integer(50)]++;
  }
  for (const counts of [normals, uniforms, integers]) expect(chiSquareScore(counts)).toBeLessThan(4);
});

test("integers are unbiased where scaling or a remainder would favour some two to one", () => {
  const random = new Random(key);
  const counts = new Array(9).fill(0);
  for (let i = 0; i < 50_000; i++) {
    const x = random.integer(3 * 2 ** 30);
    counts[3 * Math.floor(x / 2 ** 30) + (x % 3)]++;
  }
  expect(chiSquareScore(counts)).toBeLessThan(4);
});

test("integer takes every n from 1 to 2³² and no other", () => {
  expect(new Random(key).integer(1)).toBe(0);
  expect(new Random(key).integer(2 ** 32)).toBe(new Random(key).bits());
  for (const n of [0, 1.5, 2 ** 32 + 1, NaN]) expect(() => new Random(key).integer(n)).toThrow("whole number");
});

test.each(KINDS)("$fill gives one sequence, whatever the sizes of the fills and the draws between", (kind) => {
  const whole = take(new Random(key, 3), kind, 20_000);
  const random = new Random(key, 3);
  const other = new Random(key, 4);
  const pieces = [];
  while (pieces.length < whole.length) {
    for (const size of [1, 0, 3, 8, 33, 511, 1025]) {
      pieces.push(...take(random, kind, size), random[kind.draw]());
      other[kind.draw]();
      for (const { draw } of KINDS) if (draw !== kind.draw) random[draw]();
    }
  }
  expect(kind.Draws.from(pieces.slice(0, whole.length))).toEqual(whole);
});

test.each(KINDS)("after a reset, $fill starts as in a new instance", (kind) => {
  const random = new Random(key, 1);
  take(random, kind, 3001);
  random.reset(2);
  expect(take(random, kind, 3001)).toEqual(take(new Random(key, 2), kind, 3001));
});

test.each([-1, 0.5, 2 ** 32])("replication %d is refused, not wrapped onto another", (replication) => {
  expect(() => new Random(key, replication)).toThrow("whole number");
});

test("a key depends on the seed, study, cell and label, but not on their spelling", () => {
  expect(streamKey(1, "s", { a: 0, b: 2 })).toEqual(streamKey(1, "s", { b: 2, a: -0 }));
  const keys = [
    streamKey(1, "s", { a: 1 }),
    streamKey(1 + 2 ** 32, "s", { a: 1 }),
    streamKey(1, "t", { a: 1 }),
    streamKey(1, "s", { a: 1 + Number.EPSILON }),
    streamKey(1, "s", { a: 1 }, "shuffle"),
  ];
  expect(new Set(keys.map((each) => new Random(each).uniform())).size).toBe(keys.length);
});

test("seeds 1 and 2, with a million replications each, share no stream", { timeout: 30_000 }, () => {
  const replications = 1_000_000;
  const starts = new Uint32Array(4 * replications);
  let at = 0;
  for (const seed of [1, 2]) {
    const random = new Random(streamKey(seed, "study", { size: 3 }));
    for (let replication = 0; replication < replications; replication++) {
      random.reset(replication);
      starts[at++] = random.bits();
      starts[at++] = random.bits();
    }
  }
  const sorted = new BigUint64Array(starts.buffer).sort();
  expect(sorted.findIndex((start, i) => start === sorted[i + 1])).toBe(-1);
});
