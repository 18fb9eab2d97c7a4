import fc from "fast-check";
import { expect, test } from "vitest";
import { designOf, fileWith, refusalOf } from "../testing/sweeps.ts";

const valuesOf = (axis: string) => designOf(`grid: { ${axis} }`).axes[0].values;

test.each([
  ["h: { from: 0.1, to: 0.7, step: 0.1 }", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]],
  ["a: { from: 0.3, to: -0.3, step: -0.15 }", [0.3, 0.15, 0, -0.15, -0.3]],
  ["h: { from: 0.1, to: 0.7, count: 4 }", [0.1, 0.3, 0.5, 0.7]],
  ["a: { from: 0, to: 1, count: 4 }", [0, 1 / 3, 2 / 3, 1]],
  ["a: { from: 2, to: 2, count: 1 }", [2]],
  ["h: { from: 1e-5, to: 0.1, count: 5, scale: log }", [1e-5, 1e-4, 1e-3, 1e-2, 0.1]],
  ["a: { from: -0.3, to: -300, count: 4, scale: log }", [-0.3, -3, -30, -300]],
  ["B: { from: 1, to: 10, count: 8, scale: log }", [1, 2, 3, 4, 5, 7, 10]],
  ["h: { powersOf: 2, from: -2, to: 1 }", [0.25, 0.5, 1, 2]],
  ["h: { powersOf: 10, from: -1, to: -5, step: -2 }", [0.1, 1e-3, 1e-5]],
  ["h: { powersOf: 0.1, from: 1, to: 3 }", [0.1, 0.01, 0.001]],
])("%s gives the decimals a person would type", (axis, values) => {
  expect(valuesOf(axis)).toEqual(values);
});

test("log ranges hit powers of ten and of two exactly", () => {
  const tens = Array.from({ length: 601 }, (_, i) => Number(`1e${i - 300}`));
  expect(valuesOf("h: { from: 1e-300, to: 1e300, count: 601, scale: log }")).toEqual(tens);
  expect(valuesOf("h: { powersOf: 10, from: -300, to: 300 }")).toEqual(tens);
  const twos = Array.from({ length: 31 }, (_, i) => 1 / (1 << i));
  expect(valuesOf(`h: { from: 1, to: ${twos[30]}, count: 31, scale: log }`)).toEqual(twos);
});

test("a stepped range and a counted one both equal the typed list", () => {
  const parts = [fc.integer({ min: -999, max: 999 }), fc.integer({ min: 1, max: 99 })] as const;
  const property = fc.property(...parts, fc.integer({ min: 2, max: 30 }), fc.nat(12), (first, step, count, places) => {
    const typed = Array.from({ length: count }, (_, i) => Number(`${first + i * step}e-${places}`));
    const ends = `from: ${typed[0]}, to: ${typed.at(-1)}`;
    expect(valuesOf(`a: { ${ends}, step: ${step}e-${places} }`)).toEqual(typed);
    expect(valuesOf(`a: { ${ends}, count: ${count} }`)).toEqual(typed);
  });
  fc.assert(property, { seed: 2, numRuns: 100 });
});

test("a step that passes over the end says where it stopped", () => {
  expect(designOf("grid: { a: { from: 0, to: 1, step: 0.3 } }").notes).toEqual([expect.stringMatching(/ends at 0.9,/)]);
});

test.each([
  ["h: { from: 0.1, to: 0.7, step: 0 }", /^Line 1: grid.h.step: A step of 0/],
  ["a: { from: -1, to: -8, step: 1 }", /negative step/],
  ["a: { from: 1, to: 8 }", /neither/],
  ["a: { from: 1, step: 8 }", /no `to`/],
  ["a: { from: 1, to: 8, step: 1, count: 8 }", /not both/],
  ["a: { from: 1, to: 8, step: 2, scale: log }", /goes with `count`/],
  ["a: { from: 1, to: 8, count: 1 }", /cannot be both/],
  ["a: { from: 0, to: 8, count: 3, scale: log }", /log scale/],
  ["B: { powersOf: 2, from: 1024, to: 4096 }", /are exponents/],
  ["B: { powersOf: 2, from: -1, to: 2 }", /whole number.*not 0.5/],
  ["gamma: { from: 0.8, to: 1, step: 0.1 }", /below 1, not 1\./],
  ["a: { from: 0, to: 1e300, step: 1e-300 }", /HSTAR_MAX_CELLS/],
  ["a: { from: 1, to: 2, stpe: 1 }", /Did you mean "step"/],
])("%s is refused", (axis, cause) => {
  expect(refusalOf(fileWith(`grid: { ${axis} }`))).toMatch(cause);
});
