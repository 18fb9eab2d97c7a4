import fc from "fast-check";
import { expect, test } from "vitest";
import { roundToError, settingWriter } from "./rounding.ts";

test.each([
  [1.9034e-4, 6.1e-6, "scientific", "1.90e-4", "6e-6"],
  [4.8123e-5, 1.52e-6, "scientific", "4.81e-5", "1.5e-6"],
  [9.996e-4, 3e-6, "scientific", "1.000e-3", "3e-6"],
  [2e-7, 6e-6, "scientific", "0", "6e-6"],
  [-7e-7, 6e-6, "scientific", "-1e-6", "6e-6"],
  [4.5, 3.8406, "fixed", "5", "4"],
  [-0.001, 0.06, "fixed", "0.00", "0.06"],
  [12345, 678, "fixed", "12300", "700"],
  [1 / 3, 1e-17, "fixed", "0.33333333", "1e-17"],
  [1 / 3, null, "fixed", "0.3333", null],
  [Infinity, NaN, "fixed", "Infinity", null],
])("%d with error %d keeps the digits that the error supports", (value, error, notation, ...expected) => {
  expect(Object.values(roundToError(value, error, notation))).toEqual(expected);
});

test("rounding moves no value by more than half its error, or than its eighth digit", () => {
  const values = fc.double({ min: -1e308, max: 1e308, noNaN: true });
  const errors = fc.double({ min: 5e-324, max: 1e308, noNaN: true });
  const property = fc.property(values, errors, fc.constantFrom("fixed", "scientific"), (value, error, notation) => {
    const moved = Math.abs(Number(roundToError(value, error, notation).value) - value);
    expect(moved).toBeLessThanOrEqual(Math.max(error / 2, Math.abs(value) * 1e-7));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("settings are shortened only while they can be told apart", () => {
  const write = (values) => values.map(settingWriter(values));
  expect(write([1 / 3, 16777216])).toEqual(["0.333333", "16777216"]);
  expect(write([0.9999999, 0.99999999])).toEqual(["0.9999999", "0.99999999"]);
});
