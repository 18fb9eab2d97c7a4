import { describe, expect, test } from "vitest";
import reference from "../testing/linear-quadratic.reference.json";
import { MAIN } from "../testing/lq.ts";
import { casesOf, expectClose } from "../testing/reference.ts";
import extremes from "./extremes.reference.json";
import * as theory from "./public.ts";

const FUNCTIONS = { ...theory };
const INPUTS = { ...MAIN, h: 0.25, alpha: 0.1, updates: 1, theta0: 0, A: -1 };

const placed = (optimum) => ({ ...optimum, where: optimum.edge ?? "interior" });

function refusalOf(name, changes) {
  try {
    return FUNCTIONS[name]({ ...INPUTS, ...changes });
  } catch (error) {
    return error.problem;
  }
}

describe.each([
  ["value", theory.lqValue],
  ["layout", theory.lqLayout],
  ["moments", theory.lqMoments],
  ["trajectoryCovariance", (inputs) => theory.lqMoments({ ...inputs, B: 1e9 })],
  ["coefficients", theory.lqCoefficients],
  ["mseTruncated", theory.mseTruncated],
  ["mseLinearised", theory.mseLinearised],
  ["quadratic", theory.mseQuadratic],
  ["hStarLongHorizon", (inputs) => ({ hStar: theory.hStarLongHorizon(inputs) })],
  ["oneStepOptimum", (inputs) => placed(theory.meanPathOptimum({ ...inputs, updates: 1 }))],
  ["lstdTheory", theory.lstdTheory],
  ["lstdOptimum", (inputs) => placed(theory.lstdOptimum(inputs))],
  ["mcTheory", theory.monteCarloTheory],
  ["mcOptimum", (inputs) => placed(theory.monteCarloOptimum(inputs))],
  ["mcJointOptimum", theory.monteCarloJointOptimum],
  ["stationary", theory.stationary],
  ["populationErrors", theory.populationErrors],
])("the reference values of %s", (group, compute) => {
  test.each(casesOf(reference[group]))("$inputs", ({ inputs, expected, relTol }) => {
    expectClose(compute(inputs), expected, relTol);
  });
});

test.each(casesOf(extremes))("extreme inputs keep their digits: $inputs", ({ inputs, expected, relTol }) => {
  for (const name of Object.keys(expected)) expectClose(FUNCTIONS[name](inputs), expected[name], relTol);
});

test("without a budget the quadratic model is its limit for large ones, and then for long horizons", () => {
  const inputs = { ...INPUTS, theta0: 0.4, updates: 3, B: undefined };
  expectClose(theory.mseQuadratic(inputs), theory.mseQuadratic({ ...inputs, B: 1e15 }), 1e-10);
  expectClose(theory.mseQuadratic({ ...inputs, T: 1e9 }), { hStar: theory.hStarLongHorizon(inputs) }, 1e-7);
});

test("the quadratic model has no vertex with no updates, or from a start on thetaStar", () => {
  for (const changes of [{ updates: 0 }, { theta0: theory.lqValue(MAIN).thetaStar }]) {
    expect(theory.mseQuadratic({ ...INPUTS, ...changes })).toMatchObject({ hStar: null, mseStar: null });
    expect(theory.hStarLongHorizon({ ...INPUTS, ...changes })).toBeNull();
  }
});

test("Monte Carlo's joint optimum says when T is at the end of its range", () => {
  expect(theory.monteCarloJointOptimum(MAIN).TEdge).toBeNull();
  expect(theory.monteCarloJointOptimum({ ...MAIN, B: 1e22 }).TEdge).toBe("upper");
});

test("sigma and theta0 have the defaults of a sweep file, and N may stand for h", () => {
  const { a, gamma, T, B, alpha, updates } = INPUTS;
  expect(theory.mseLinearised({ a, gamma, T, B, N: 32, alpha, updates })).toEqual(theory.mseLinearised(INPUTS));
});

describe("bad input", () => {
  const BAD = {
    a: [0, 1, NaN, -Infinity, "-8", undefined],
    sigma: [0, Infinity],
    gamma: [0, 1, undefined],
    T: [0, undefined],
    B: [0.5, Infinity],
    h: [0, -1, undefined, null],
    alpha: [0, undefined],
    updates: [-1, 1.5, undefined],
    theta0: [NaN],
    A: [NaN, undefined],
  };
  const [system, iteration] = ["a sigma gamma", "alpha updates theta0"];
  const READS = {
    lqValue: system,
    lqLayout: "T B h",
    lqMoments: `${system} T B h`,
    lqCoefficients: `${system} T`,
    mseTruncated: `${system} T B h ${iteration}`,
    mseLinearised: `${system} T B h ${iteration}`,
    mseQuadratic: `${system} T B ${iteration}`,
    hStarLongHorizon: `${system} ${iteration}`,
    meanPathOptimum: `${system} T B ${iteration}`,
    meanPathConverges: "alpha A",
    lstdTheory: `${system} T B h`,
    lstdOptimum: `${system} T B`,
    monteCarloTheory: `${system} T B h`,
    monteCarloOptimum: `${system} T B`,
    monteCarloJointOptimum: `${system} B`,
    stationary: `${system} h`,
    populationErrors: `${system} h ${iteration}`,
  };

  test.each(Object.keys(theory))("is refused by name in %s", (name) => {
    for (const input of READS[name].split(" ")) {
      for (const value of BAD[input]) {
        expect(refusalOf(name, { [input]: value }), `${input} = ${value}`).toMatchObject({
          path: ["parameters", input],
          message: expect.stringMatching(new RegExp(`\\b${input}\\b`)),
        });
      }
    }
  });

  test.each([
    [{ N: 32 }, "conflicting_parameters"],
    [{ h: 5 }, "too_few_points"],
    [{ B: 31 }, "over_budget"],
    [{ sigma: 1e45 }, "out_of_range"],
  ])("such as %o is refused as %s", (changes, code) => {
    expect(refusalOf("lstdTheory", changes).code).toBe(code);
  });
});

test("the optimum of mean-path TD keeps clear of the step size's limit", () => {
  const setting = { a: -8, gamma: 0.9, T: 8, B: 4096 };
  const { mseStar } = theory.meanPathOptimum({ ...setting, alpha: 1, updates: 1e5 });
  expect(mseStar).toBeGreaterThanOrEqual(theory.lstdOptimum(setting).mseStar);
});

test("a misspelt input is refused, not left at its default", () => {
  expect(() => theory.lstdOptimum({ a: -8, gamma: 0.9, T: 8, B: 4096, sigam: 2 })).toThrow(/"sigam"/);
});
