import { expect, test } from "vitest";
import { normalCdf, normalQuantile } from "./normal.ts";

// The expected values come from 40-digit arithmetic.
test.each([
  [-37.3, 8.205494844930773e-305],
  [-20.1, 3.6896808637213897e-90],
  [-8.3, 5.205569744890254e-17],
  [-6.01, 9.27616634569113e-10],
  [-5.88, 2.0513324107725974e-9],
  [-3.01, 0.0013062384487694686],
  [-1.96, 0.024997895148220435],
  [-0.51, 0.3050257308975194],
  [-0.49, 0.31206694941739055],
  [0, 0.5],
  [0.3, 0.6179114221889527],
  [1.3, 0.9031995154143897],
  [4.7, 0.9999986991925461],
])("the distribution function at %d is right to 15 digits", (x, p) => {
  expect(Math.abs(normalCdf(x) / p - 1)).toBeLessThan(1e-15);
});

test.each([
  [5e-324, -38.467405617144344],
  [1e-300, -37.0470962993612],
  [1e-20, -9.262340089798407],
  [1e-5, -4.264890793922825],
  [0.025, -1.9599639845400543],
  [0.249, -0.6776399648779957],
  [0.25, -0.6744897501960817],
  [0.4999999999, -2.506628482030354e-10],
  [0.7, 0.5244005127080407],
  [0.975, 1.9599639845400538],
  [0.999999999999, 7.0344869100478356],
])("the quantile of %d is right to 15 digits", (p, x) => {
  expect(Math.abs(normalQuantile(p) / x - 1)).toBeLessThan(1e-15);
});

test("the ends of the ranges map to each other", () => {
  expect([-Infinity, Infinity, NaN].map(normalCdf)).toEqual([0, 1, NaN]);
  expect([0, 0.5, 1, 1.1, NaN].map(normalQuantile)).toEqual([-Infinity, 0, Infinity, NaN, NaN]);
});
