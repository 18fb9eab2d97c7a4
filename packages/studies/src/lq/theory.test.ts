import { describe, expect, test } from "vitest";
import reference from "../testing/linear-quadratic.reference.json";
import { LSTD, MAIN, MONTE_CARLO, meanPath, optimum, theory } from "../testing/lq.ts";
import { casesOf, expectClose } from "../testing/reference.ts";
import cancellation from "./cancellation.reference.json";
import { systemOf } from "./model.ts";
import { lqMoments } from "./public.ts";

describe("against reference values", () => {
  test.each(casesOf(reference.value))("the truth: $inputs", ({ inputs, expected, relTol }) => {
    const { truth, thetaStar } = theory({ ...inputs, N: 8 }, LSTD);
    expectClose({ ...systemOf(inputs), V: truth, thetaStar }, expected, relTol);
  });

  test.each(casesOf(reference.mseTruncated))("the truncated MSE: $inputs", ({ inputs, expected, relTol }) => {
    const { mseTruncated: mse, truncationValid } = theory(inputs, meanPath(inputs));
    expectClose({ mse }, expected, relTol);
    expect(truncationValid).toBe(inputs.updates === 1 || inputs.h < 0.1);
  });

  test.each(casesOf(reference.quadratic))("the quadratic model: $inputs", ({ inputs, expected, relTol }) => {
    const { C0, C1, C2, hStar, mseStar } = expected;
    const columns = { mseQuadratic: C0 + C1 / 8 + C2 / 64, hStarQuadratic: hStar, mseStarQuadratic: mseStar };
    expectClose(theory({ ...inputs, h: 1 / 8 }, meanPath(inputs)), columns, relTol);
  });

  test.each(casesOf(reference.hStarLongHorizon))("its long horizon: $inputs", ({ inputs, expected, relTol }) => {
    expectClose(theory({ ...inputs, N: 8 }, meanPath(inputs)), { hStarLongHorizon: expected.hStar }, relTol);
  });

  test.each(casesOf(reference.mseLinearised))("mean-path TD: $inputs", ({ inputs, expected, relTol }) => {
    const { theoryMse, theoryMethod } = theory(inputs, meanPath(inputs));
    expectClose({ mse: theoryMse, theoryMethod }, { ...expected, theoryMethod: "linearised" }, relTol);
  });

  test.each(casesOf(reference.lstdTheory))("LSTD: $inputs", ({ inputs, expected, relTol }) => {
    const { theoryBias: bias, theoryVariance: variance, theoryMse: mse, theoryMethod } = theory(inputs, LSTD);
    expectClose(
      { bias, variance, mse },
      { bias: expected.bias, variance: expected.variance, mse: expected.mse },
      relTol,
    );
    expect(theoryMethod).toBe("asymptotic");
  });

  test.each(casesOf(reference.mcTheory))("Monte Carlo: $inputs", ({ inputs, expected, relTol }) => {
    const {
      truth,
      theoryBias: bias,
      theoryVariance: variance,
      theoryMse: mse,
      theoryMethod,
    } = theory(inputs, MONTE_CARLO);
    expectClose({ mean: truth + bias, bias, variance, mse }, expected, relTol);
    expect(theoryMethod).toBe("exact");
  });

  describe.each([
    ["LSTD", reference.lstdOptimum, () => LSTD],
    ["Monte Carlo", reference.mcOptimum, () => MONTE_CARLO],
    ["one TD update", reference.oneStepOptimum, (inputs) => meanPath({ ...inputs, updates: 1 })],
  ])("the best h for %s", (_, group, variantOf) => {
    test.each(casesOf(group))("$inputs", ({ inputs, expected, relTol }) => {
      const { value, mse, edge } = optimum(inputs, variantOf(inputs));
      expectClose({ hStar: value, mseStar: mse, where: edge ?? "interior" }, expected, relTol);
    });
  });

  test.each(casesOf(cancellation))("where closed forms cancel: $inputs", ({ inputs, expected, relTol }) => {
    for (const variant of [LSTD, MONTE_CARLO, meanPath(inputs)]) {
      const { theoryBias: bias, theoryVariance: variance } = theory(inputs, variant);
      expectClose({ bias, variance }, expected[variant.estimator], relTol);
    }
  });
});

test("a simulated cell's theory uses its whole number of trajectories", () => {
  const [whole, real] = [true, false].map((simulated) => theory({ B: 100, N: 40 }, LSTD, simulated).theoryVariance);
  expect(whole / real).toBeCloseTo(2.5 / 2, 12);
});

test("with no updates the error is that of the start", () => {
  const { c, V } = systemOf(MAIN);
  const { theoryMse, theoryVariance } = theory({ N: 32 }, meanPath({ alpha: 1, updates: 0, theta0: 0.4 }));
  expectClose({ theoryMse, theoryVariance }, { theoryMse: (0.4 * c - V) ** 2, theoryVariance: 0 }, 1e-14);
});

test("a start on the fixed point stays there, however unstable the step", () => {
  const { truth, theoryBias } = theory({ T: 1000, N: 2 }, meanPath({ alpha: 1, updates: 20 }));
  expect(theoryBias).toBeCloseTo(-truth, 12);
});

test.each([
  ["an iteration that overflows", { N: 8 }, meanPath({ alpha: 10, updates: 1000 })],
  ["noise so small that the moments underflow", { N: 8, sigma: 1e-45 }, LSTD],
  ["noise so large that they overflow", { N: 8, sigma: 1e45 }, MONTE_CARLO],
])("theory is null, and the truth stays, for %s", (_, inputs, variant) => {
  const { truth, theoryMse, theoryMethod } = theory(inputs, variant);
  expect([truth, theoryMse, theoryMethod]).toEqual([systemOf({ ...MAIN, ...inputs }).V, null, null]);
});

test("the optimum over N mirrors the one over h", () => {
  const inputs = { a: -1, gamma: 0.99, T: 20, B: 1000 };
  const variant = meanPath({ alpha: 1, updates: 1 });
  expect(optimum(inputs, variant, "h")).toMatchObject({ value: 10, edge: "upper" });
  expect(optimum(inputs, variant, "N")).toMatchObject({ value: 2, edge: "lower" });
});

test("there is no optimum over another parameter, or where the budget leaves no range", () => {
  expect([optimum({ h: 1 }, LSTD, "T"), optimum({ B: 3 }, LSTD)]).toEqual([null, null]);
  expect(optimum({ B: 4 }, LSTD).value).toBe(2);
});

test("the truncated MSE is flagged from t·alpha·|I2| = 0.3 on", () => {
  const limit = 0.3 / (10 * -lqMoments({ ...MAIN, N: 32 }).I2);
  const flags = [0.999, 1.001].map((share) => theory({ N: 32 }, meanPath({ alpha: share * limit, updates: 10 })));
  expect(flags.map((row) => row.truncationValid)).toEqual([true, false]);
});
