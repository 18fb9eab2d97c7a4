import { expect, test } from "vitest";
import reference from "../testing/linear-quadratic.reference.json" with { type: "json" };
import { TWO_INPUTS } from "../testing/lq-control.ts";
import { casesOf, expectClose } from "../testing/reference.ts";
import { controlDiscrete, controlOptimum, controlValue } from "./public.ts";

test.each(Object.entries({ controlOptimum, controlDiscrete, controlValue }))(
  "%s matches the reference",
  (name, compute) => {
    for (const { inputs, expected, relTol } of casesOf(reference[name])) {
      const spelled = Object.entries(compute(inputs)).map(([key, x]) => [key, x === -Infinity ? "-Infinity" : x]);
      expectClose(Object.fromEntries(spelled), expected, relTol);
    }
  },
);

test("several inputs match SciPy's Riccati solvers and quadrature", () => {
  const inputs = { ...TWO_INPUTS, h: 0.3 };
  const { limitGain } = controlDiscrete(inputs);
  const found = { ...controlOptimum(inputs), limitGain, ...controlValue({ ...inputs, K: limitGain }) };
  const expected = {
    K: [
      [-0.796872396417, -0.854225860959, 0.22300868827],
      [0.593320518931, 0.831486373212, -1.52243511806],
    ],
    V: -4.20040240961,
    limitGain: [
      [-0.383865193202, -0.722981386913, -0.0437807370599],
      [0.0897051784683, 0.459947551847, -0.562739409018],
    ],
    continuous: -4.43076522362,
    hold: -4.85403554112,
    riemann: -4.94436360278,
  };
  expectClose(found, expected, 1e-10);
});

test.each([1e6, 1, 1e-8, 1e-20])("one dimension with R = %d has the root of the scalar Riccati equation", (R) => {
  const a = -3 + Math.log(0.9) / 2;
  const P = 1 / (Math.sqrt(a * a + 1 / R) - a);
  const found = controlOptimum({ drift: [[-3]], inputMatrix: [[1]], Q: [[1]], R: [[R]], gamma: 0.9 });
  expectClose(found, { K: [[-P / R]], V: P / Math.log(0.9) }, 1e-12);
});

test.each([1e-13, 1e-100, 1e-300])("h = %d is continuous control", (h) => {
  const { K, V } = controlOptimum(TWO_INPUTS);
  expectClose(controlValue({ ...TWO_INPUTS, h, K }), { continuous: V, hold: V, riemann: V }, 1e-11);
  expectClose(controlDiscrete({ ...TWO_INPUTS, h }), { limitGain: K }, 1e-11);
});

test.each([1e4, 1e300])("an input held for %d is the input at x = 0, which does nothing", (h) => {
  const { limitGain } = controlDiscrete({ gamma: 0.9, h });
  expect(limitGain).toEqual([[0, 0]]);
  const idle = controlValue({ gamma: 0.9, h, K: limitGain }).continuous;
  expectClose(controlValue({ gamma: 0.9, h, K: [[0.3, -0.6]] }), { hold: idle }, 1e-12);
});

test("a gain that is stable in continuous time can be unstable when held", () => {
  const { continuous, hold } = controlValue({ gamma: 0.9, h: 1, K: [[0, -5]] });
  expect([Number.isFinite(continuous), hold]).toEqual([true, -Infinity]);
});

test.each([
  ["K", { K: [[1], [2]] }],
  ["h", { h: 0 }],
  ["gamma", { gamma: 1 }],
  ["R", { R: [[0]] }],
])("a bad %s is refused by name", (name, change) => {
  expect(() => controlValue({ gamma: 0.9, h: 1, K: [[0, 0]], ...change })).toThrow(new RegExp(`^${name} `));
});

test("an optimum that overflows is refused", () => {
  expect(() => controlOptimum({ gamma: 0.9, sigma: 1e200 })).toThrow("beyond double precision");
});
