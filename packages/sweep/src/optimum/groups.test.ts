import { expect, test } from "vitest";
import { Groups } from "./groups.ts";

const axis = (name, size) => ({ name, values: Array(size).fill(0) });
const design = {
  axes: [axis("B", 2), axis("h", 3), axis("T", 2)],
  dimensions: [[0], [1], [2]],
  cellCount: 12,
  variants: [
    { estimator: "lstd", options: {} },
    { estimator: "td", options: { alpha: 1, updates: 5 } },
    { estimator: "td", options: { alpha: 2, updates: 5 } },
  ],
  targetNames: ["value", "advantage"],
  rowsPerCell: 6,
};
const everyGroup = (groups) => Array.from({ length: groups.count }, (_, group) => groups.curves(group).flat());

test.each([
  [[], 24],
  [["alpha"], 16],
  [["alpha", "T"], 8],
])("with %j tuned, each row is in exactly one of %d groups", (tune, count) => {
  const groups = new Groups(design, { over: "h", axis: "h", tune, by: "mse" });
  const members = everyGroup(groups);
  expect(members).toHaveLength(count);
  expect(members.flat().sort((a, b) => a - b)).toEqual([...Array(72).keys()]);
  for (const group of members.keys()) expect(groups.offsetOf(group)).toBe(members.slice(0, group).flat().length);
});

test("a curve runs along the optimised axis with all else held", () => {
  expect(new Groups(design, { over: "h", axis: "h", tune: [], by: "mse" }).curves(1)).toEqual([[1, 13, 25]]);
});

test.each([
  ["one numeric axis is left", { B: [1, 2, 4], T: [8, 9] }, { axis: "B", size: 3, stride: 12 }],
  ["the other is named", { B: ["x", "y", "z"], T: [-1, -2, -3] }, { axis: "T", size: 3, stride: 6 }],
  ["two are left", { B: [1, 2, 4], T: [8, 9, 10] }, null],
  ["it has two values", { B: [1, 2], T: [8] }, null],
  ["it passes through 0", { B: [0, 1, 2], T: [8] }, null],
])("the axis of the slope when %s", (_, { B, T }, scaling) => {
  const axes = Object.entries({ B, h: [1, 2, 3], T }).map(([name, labels]) => ({ name, labels, values: labels }));
  const groups = new Groups(
    { ...design, axes, cellCount: B.length * 3 * T.length },
    { over: "h", axis: "h", tune: [], by: "mse" },
  );
  expect(groups.scaling()).toEqual(scaling);
});

test("an optimum over an option leaves out the estimators that lack it", () => {
  const members = everyGroup(new Groups(design, { over: "alpha", axis: "alpha", tune: [], by: "mse" }));
  expect(members).toHaveLength(24);
  expect(members[0]).toEqual([2, 4]);
});
