import { expect, test } from "vitest";
import { checkManifest } from "./manifest.ts";

const number = { type: "number", description: "" };
const estimator = (options) => ({ estimators: { mean: { description: "", version: 1, options } } });
const MANIFEST = {
  name: "my-study",
  description: "",
  version: 1,
  theoryVersion: 1,
  parameters: { n: number },
  ...estimator({ h: number }),
  targets: ["value"],
  derived: [],
  columns: [],
};

test.each(["seed", "sweep", "mean", "variance", "q25", "edge", "replication", "slope"])(
  "%s is a standard column",
  (name) => {
    for (const changes of [{ parameters: { [name]: number } }, estimator({ [name]: number })]) {
      expect(() => checkManifest({ ...MANIFEST, ...changes })).toThrow(`${name} has the name of a standard column`);
    }
  },
);

test.each([
  [estimator({ n: number }), /option n of mean has the name of a parameter/],
  [{ parameters: { "a b": number } }, /"a b" needs a name/],
  [{ parameters: { n: { ...number, type: "float" } } }, /parameters\.n\.type/],
  [{ parameters: { n: { ...number, minimum: 1 } } }, /parameters\.n.*minimum/],
  [{ parameters: { n: { ...number, min: 1, default: 0 } } }, /default of n must be a number that is at least 1/],
  [{ targets: ["a", "a"] }, /same name/],
])("a faulty manifest is refused (%#)", (changes, message) => {
  expect(() => checkManifest(MANIFEST)).not.toThrow();
  expect(() => checkManifest({ ...MANIFEST, ...changes })).toThrow(message);
});
