import { expect, test } from "vitest";
import reference from "../testing/linear-quadratic.reference.json";
import { LSTD, resolve, run } from "../testing/lq.ts";
import { casesOf } from "../testing/reference.ts";

test.each(casesOf(reference.layout))("a budget is split as expected: $inputs", ({ inputs, expected }) => {
  const { status, derived } = resolve(inputs);
  expect({ status, ...derived, used: derived.M * derived.N }).toMatchObject(expected);
});

test.each([
  { T: 8, h: 0.25, N: 32 },
  { T: 0.3, h: 0.1, N: 3 },
  { T: 0.7, h: 0.1, N: 7 },
  { T: 8, h: 8 / 7, N: 7 },
  { T: 8, h: 0.3, N: 8 / 0.3 },
  { T: 8, h: 8 / 26.7, N: 26.7 },
])("h = $h and N = $N are one cell, and come back as typed", ({ T, h, N }) => {
  const byN = resolve({ T, N }, [LSTD], false);
  expect(resolve({ T, h }, [LSTD], false)).toEqual(byN);
  expect(byN.derived).toMatchObject({ h, N });
  expect(byN.cell).not.toHaveProperty("h");
});

test("an h within a billionth of dividing T is taken to divide it", () => {
  expect(resolve({ T: 1, h: 0.3333333333 })).toEqual(resolve({ T: 1, N: 3 }));
  expect(resolve({ T: 1, h: 0.33333333 }).status).toBe("non_integer_N");
});

test.each([
  [{ h: 0.25, N: 32 }, "Both h and N"],
  [{}, "needs h"],
  [{ h: 1e-320 }, "T/h is beyond"],
  [{ N: 1e-320 }, "T/N is beyond"],
])("%o is refused by name", (inputs, message) => {
  expect(() => resolve(inputs)).toThrow(
    expect.objectContaining({ name: "HstarError", message: expect.stringContaining(message) }),
  );
});

test("theory alone takes any real N from 2 to B, with the real M", () => {
  const alone = (N) => resolve({ B: 100, N }, [LSTD], false);
  expect([1.9, 2, 12.5, 100, 100.5].map((N) => alone(N).status)).toEqual([
    "too_few_points",
    "ok",
    "ok",
    "ok",
    "over_budget",
  ]);
  expect(alone(40).derived.M).toBe(2.5);
});

test("cells that cannot run for one reason share a note, and are never simulated", () => {
  expect(resolve({ N: 5000 }).note).toContain("Raise h or B");
  expect(resolve({ N: 5000 }).note).toBe(resolve({ B: 10, h: 0.5 }).note);
  expect(() => run({ N: 5000 }, [LSTD], { count: 1 })).toThrow("cannot be simulated");
});

test("the estimated time grows with the budget, and the memory does not", () => {
  const [small, large] = [1e6, 1e9].map((B) => resolve({ B, N: 1000 }));
  expect(large.seconds / small.seconds).toBeCloseTo(1000, 0);
  expect(large.bytes).toBe(small.bytes);
});
