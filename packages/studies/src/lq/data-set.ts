import { type Autoregression, type AutoregressionSums, exp, expm1 } from "@hstar/numerics";
import type { Design } from "./model.ts";

/** All that the estimators need of one replication's trajectories. With r = −h·x²: */
export interface DataSet {
  /** The mean over transitions of u = φ(x)·(g·φ(x′) − φ(x)). */
  readonly A: number;
  /** The mean over transitions of v = φ(x)·r. */
  readonly b: number;
  /** The mean over trajectories of Σ gᵏ·rₖ, over all N states. */
  readonly meanReturn: number;
}

/** The process y = x/√ν, whose noise is standard. */
export function processOf({ system, h, N, M, g }: Design): Autoregression {
  return { decay: exp(system.a * h), discount: g, steps: N - 1, trajectories: M };
}

/** Scales the sums of y back to x. It takes u as g·φ·(x′² − x²) + (g − 1)·φ², which keeps its digits for small h. */
export function dataSetReader({ system: { c, L }, h, N, M, g, nu }: Design): (sums: AutoregressionSums) => DataSet {
  const transitions = M * (N - 1);
  const gMinusOne = expm1(L * h);
  return ({ squares, fourths, changes, discounted, ends }) => {
    const second = (nu * squares) / transitions;
    const fourth = (nu * nu * fourths) / transitions;
    const change = (nu * (nu * changes + c * ends)) / transitions;
    return {
      A: g * change + gMinusOne * (fourth + c * (2 * second + c)),
      b: -h * (fourth + c * second),
      meanReturn: (-h * g * nu * discounted) / M,
    };
  };
}
