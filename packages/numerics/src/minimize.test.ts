import { expect, test } from "vitest";
import { minimizeOnLogScale } from "./minimize.ts";

const dipAt = (centre) => (x) => Math.log(x / centre) ** 2;

test("finds the deeper of two dips, though the scan sees the other as lower", () => {
  const { x, value, edge } = minimizeOnLogScale((x) => Math.min(1 + dipAt(3)(x), 0.5 + 1e3 * dipAt(70)(x)), 1, 1000);
  expect([x, value, edge]).toEqual([expect.closeTo(70, 4), expect.closeTo(0.5, 9), null]);
});

test("tells a dip beside an end from the end itself", () => {
  const edges = [0.999, 1.001, 999, 1001].map((centre) => minimizeOnLogScale(dipAt(centre), 1, 1000).edge);
  expect(edges).toEqual(["lower", null, null, "upper"]);
});

test("goes up to where the curve is unknown, and is null if that is everywhere", () => {
  expect(minimizeOnLogScale((x) => (x < 5 ? Infinity : x), 1, 1000).x).toBeCloseTo(5, 5);
  expect(minimizeOnLogScale(() => Infinity, 1, 1000)).toBeNull();
});
