import { expect, test } from "vitest";
import { nearest } from "./nearest.ts";

test.each([
  ["gama", "gamma"],
  ["t", "T"],
  ["params", "parameters"],
  ["rep", "replications"],
  ["x", null],
  ["learning-rate", null],
])("%s is taken for %s", (name, meant) => {
  expect(nearest(name, ["a", "T", "gamma", "parameters", "replications"])).toBe(meant);
});

test("of two candidates as near, the first is taken and not the longer", () => {
  expect(nearest("msee", ["mse", "mseSe"])).toBe("mse");
});
