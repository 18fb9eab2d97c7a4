import { describe, expect, test } from "vitest";
import reference from "../testing/linear-quadratic.reference.json";
import { LSTD, MAIN, MONTE_CARLO, meanPath, theory } from "../testing/lq.ts";
import { casesOf, expectClose } from "../testing/reference.ts";
import cancellation from "./cancellation.reference.json";
import { designOf, systemOf } from "./model.ts";
import { momentsOf } from "./moments.ts";
import { lq } from "./study.ts";

function covariances(inputs) {
  const { I1, I2, variance } = momentsOf(designOf(systemOf(inputs), { T: inputs.T, N: inputs.T / inputs.h, M: 1 }));
  const [Vbb, VAA] = [variance(1, 0), variance(0, 1)];
  return { I1, I2, Vbb, VAA, VAb: (variance(1, 1) - Vbb - VAA) / 2, M: (inputs.B * inputs.h) / inputs.T };
}

function optimum(inputs, variant, over = "h") {
  return lq.theoryOptimum({ parameters: { ...MAIN, ...inputs }, variant, target: { name: "value" }, over });
}

describe("against reference values", () => {
  test.each(casesOf(reference.value))("the truth: $inputs", ({ inputs, expected, relTol }) => {
    const { truth, thetaStar } = theory({ ...inputs, N: 8 }, LSTD);
    expectClose({ ...systemOf(inputs), V: truth, thetaStar }, expected, relTol);
  });

  test.each(casesOf(reference.moments))("the moments: $inputs", ({ inputs, expected, relTol }) => {
    const { I1, I2, Vbb, VAA, VAb, M } = covariances(inputs);
    expectClose({ I1, I2, I3: I1 * I1 + Vbb / M, I4: I2 * I2 + VAA / M, I5: I1 * I2 + VAb / M }, expected, relTol);
  });

  test.each(casesOf(reference.trajectoryCovariance))("the covariances: $inputs", ({ inputs, expected, relTol }) => {
    expectClose(covariances(inputs), expected, relTol);
  });

  test.each(casesOf(reference.mseLinearised))("mean-path TD: $inputs", ({ inputs, expected, relTol }) => {
    const { theoryMse, theoryMethod } = theory(inputs, meanPath(inputs));
    expectClose({ mse: theoryMse, theoryMethod }, { ...expected, theoryMethod: "linearised" }, relTol);
  });

  test.each(casesOf(reference.lstdTheory))("LSTD: $inputs", ({ inputs, expected, relTol }) => {
    const { theoryBias: bias, theoryVariance: variance, theoryMse: mse, theoryMethod } = theory(inputs, LSTD);
    const { I1, I2, VAA, VAb, M } = covariances(inputs);
    const thetaLimit = -I1 / I2;
    const ratioBias = (systemOf(inputs).c * (VAb + thetaLimit * VAA)) / (M * I2 * I2);
    expectClose({ thetaLimit, bias, variance, mse, ratioBias }, expected, relTol);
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
