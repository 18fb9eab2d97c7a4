// A policy is a gain K, with u = K·x. Costs are quadratic forms: x′·P·x for a state, z′·H·z for z = (x, u).
import { at, block, cholesky, type Matrix, norm, solve, tabulate } from "@hstar/numerics/matrix";

/** J′ = [I K′], so that z = J·x and a cost H becomes J′·H·J under the policy. */
export function selectorOf(K: Matrix): Matrix {
  const d = K.columns;
  return tabulate(d, d + K.rows, (i, j) => (j < d ? Number(i === j) : at(K, j - d, i)));
}

/** −curvature⁻¹·slope, the gain of least cost. Null unless the curvature is positive definite. */
export function leastCostGain(curvature: Matrix, slope: Matrix): Matrix | null {
  const solution = cholesky(curvature) && solve(curvature, slope);
  // Subtracting from 0 leaves no −0.
  return solution && tabulate(slope.rows, slope.columns, (i, j) => 0 - at(solution, i, j));
}

/** The gain that minimises z′·H·z over u, where x has d entries. */
export function greedyGain(H: Matrix, d: number): Matrix | null {
  const m = H.rows - d;
  return leastCostGain(block(H, d, d, m, m), block(H, d, 0, m, d));
}

/** Exact policy iteration is Newton's method, so a step this small leaves only rounding. */
export const hasSettled = (step: Matrix, K: Matrix): boolean => norm(step) <= 1e-10 * norm(K);

/** Far more exact policy steps than convergence takes; it ends a search that rounding keeps from settling. */
export const MOST_POLICY_STEPS = 100;
