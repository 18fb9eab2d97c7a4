import { expect, test } from "vitest";
import { comparisonsOf, labelsOf } from "./states.ts";

const NAMES = ["a", "a,b", "b,c", "c", "=1+1", "k=v", "k", "checkout"];

test("a comparison is split where both sides are states, and is made once", () => {
  expect(comparisonsOf(["a,b,k", "=1+1, c", '"a,b",c', "a,b,k"], NAMES)).toEqual([
    [1, 6],
    [4, 3],
    [1, 3],
  ]);
});

test("a new label may hold an equals sign, as may the old", () => {
  expect(Object.fromEntries(labelsOf(["=1+1=two", "a=x=y", '"k=v"=w'], NAMES))).toEqual({
    "=1+1": "two",
    a: "x=y",
    "k=v": "w",
  });
});

test.each([
  [comparisonsOf, ["a,b,c"], 'could mean "a" and "b,c", or "a,b" and "c"'],
  [comparisonsOf, ["a,constructor"], '"constructor", which is not a state'],
  [comparisonsOf, ["a"], "does not give two names"],
  [comparisonsOf, ["a,a"], "with itself"],
  [labelsOf, ["a="], "does not give two names"],
  [labelsOf, ["a=x", "a=y"], 'gives "a" two names'],
])("refusal %#", (read, texts, message) => {
  expect(() => read(texts, NAMES)).toThrow(message);
});

test("an unknown state is answered with the nearest", () => {
  expect(() => comparisonsOf(["a,b,chekout"], NAMES)).toThrow(
    expect.objectContaining({ remedy: 'The nearest is "checkout".' }),
  );
});
