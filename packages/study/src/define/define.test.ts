import { Random, streamKey } from "@hstar/numerics";
import { expect, test } from "vitest";
import { defineStudy } from "./index.ts";

const BASE = {
  name: "mean",
  parameters: { n: { type: "integer" } },
  simulate: ({ n }, random) => random.fillNormal(new Float64Array(n)),
  truth: () => 0,
  estimators: { first: { estimate: (sample) => sample[0] } },
};

const define = (changes) => defineStudy({ ...BASE, ...changes });
const targetsOf = (study) => study.manifest.targets.map((name) => ({ name, definition: name }));
const variantOf = (entry) => (typeof entry === "string" ? { estimator: entry, options: {} } : entry);

function run(study, variants, { first = 0, count = 3, cell = { n: 4 } } = {}) {
  return [
    ...study.run({ cell, variants: variants.map(variantOf), targets: targetsOf(study), seed: 7, first, count }).values,
  ];
}

test("a replication's data come from the stream of its seed, study, cell and index", () => {
  const draw = (replication) => new Random(streamKey(7, "mean", { n: 4 }), replication).normal();
  expect(run(define({}), ["first"], { first: 5 })).toEqual([5, 6, 7].map(draw));
});

test.each([
  ["a typed array", (x) => Float64Array.of(x), (data) => data[0]++],
  ["an array", (x) => [[x]], (data) => data[0].pop()],
  ["an object", (x) => ({ inner: { x } }), (data) => data.inner.x++],
  ["a map", (x) => new Map([["k", [x]]]), (data) => data.get("k").pop()],
  ["a set", (x) => new Set([x]), (data) => [...data].find((x) => data.delete(x))],
  ["a buffer", (x) => Buffer.of(100 + 10 * x), (data) => data[0]++],
])("an estimator that changes %s changes nothing for the next", (_, make, estimate) => {
  const study = define({
    simulate: (_, random) => make(random.normal()),
    estimators: { a: { estimate }, b: { estimate } },
  });
  const alone = run(study, ["b"]);
  expect(run(study, ["a", "b"])).toEqual([...alone, ...alone]);
});

test("each variant that draws has a stream of its own, whatever runs beside it", () => {
  const noise = { options: { k: { type: "number" } }, estimate: (_data, _settings, random) => random.normal() };
  const study = define({ estimators: { ...BASE.estimators, noise } });
  const [one, two] = [1, 2].map((k) => ({ estimator: "noise", options: { k } }));
  const together = run(study, [one, two, "first"]);
  expect(new Set(together).size).toBe(9);
  expect([...run(study, [two], { count: 1 }), ...run(study, [two], { first: 1, count: 2 })]).toEqual(
    together.slice(3, 6),
  );
});

test("estimates, truth and theory go to their targets by name", () => {
  const study = define({
    targets: ["low", "high"],
    truth: () => ({ high: 2, low: 1 }),
    estimators: {
      both: { estimate: () => ({ high: 20, low: 10 }), theory: () => ({ high: { bias: 3, variance: 4 }, low: null }) },
    },
  });
  expect(run(study, ["both"], { count: 2 })).toEqual([10, 10, 20, 20]);
  expect(study.theory({ cell: { n: 4 }, variants: [variantOf("both")], targets: targetsOf(study) })).toEqual([
    { truth: 1 },
    { truth: 2, theoryMse: 13, theoryBias: 3, theoryVariance: 4, theoryMethod: null },
  ]);
});

test.each([
  [{ estimators: { first: { estimate: () => {} } } }, /first returned undefined, where a number/],
  [{ estimators: { first: { estimate: async () => 1 } } }, /an instance of Promise/],
  [{ targets: ["a"] }, /an object with the target a/],
  [{ simulate: () => {} }, /simulate returned undefined/],
  [{ simulate: (_, random) => [() => random.normal()] }, /holds a function/],
  [{ simulate: () => [new Date(0)] }, /holds an instance of/],
  [{ simulate: (_, random) => random.fillNormal(new Int32Array(4)) }, /takes a Float64Array/],
  [{ simulate: (parameters) => parameters.n++ }, /read only/],
  [{ simulates: () => 1 }, /unknown key simulates/],
  [{ truth: 0 }, /needs the function `truth`/],
])("a faulty definition is refused in words (%#)", (changes, message) => {
  expect(() => run(define(changes), ["first"])).toThrow(message);
});

test.each([
  ["number", [1, 10], 3.3, 3.3, null],
  ["number", [-5, 0, 5], -1.7, -1.7, null],
  ["number", [4, 10], 3.3, 4, "lower"],
  ["integer", [1, 10], 3.6, 4, null],
  ["integer", [1, 1e6], 54_321.4, 54_321, null],
  ["integer", [1, 10], 12, 10, "upper"],
])("theory's best %s within %j, for a dip at %d, is %d", (type, values, dip, value, edge) => {
  const first = { ...BASE.estimators.first, theory: ({ n }) => ({ bias: n - dip, variance: 1 }) };
  const study = define({ parameters: { n: { type } }, estimators: { first } });
  const request = { parameters: { n: 1 }, variant: variantOf("first"), target: targetsOf(study)[0], over: "n", values };
  expect(study.theoryOptimum(request)).toMatchObject({ value: expect.closeTo(value, 5), edge });
});

test("a study needs no parameters, and may take its stream apart", () => {
  const study = define({ parameters: undefined, simulate: (_, { normal }) => Array.from({ length: 4 }, normal) });
  expect(study.manifest.parameters).toEqual({});
  expect(run(study, ["first"])).toEqual(run(define({}), ["first"]));
});

test.each([
  ["normal", [5, 2]],
  ["uniform", [0, 10]],
  ["integer", [1, 7]],
  ["fillNormal", [new Float64Array(1), 5]],
  ["fillUniform", [new Float64Array(1), 0, 10]],
])("%s refuses arguments that it would ignore", (draw, args) => {
  const study = define({ simulate: (_, random) => [random[draw](...args)] });
  expect(() => run(study, ["first"])).toThrow("an argument too many");
});
