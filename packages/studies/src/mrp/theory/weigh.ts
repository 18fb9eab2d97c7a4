import type { Weighting } from "../process.ts";
import { type Moments, ROUNDING } from "./moments.ts";

/** A target with what one transposed solve says of it. */
export interface Weighed extends Weighting {
  /** The weights, with an entry for every state. */
  readonly u: Float64Array;
  /** η = N′·u: how much the target moves with each state's mean reward. */
  readonly eta: Float64Array;
}

export function weigh({ process, system }: Moments, { states, weights }: Weighting): Weighed {
  const u = new Float64Array(process.size);
  for (const [i, s] of states.entries()) u[s] = weights[i];
  const eta = system.solveTransposed(u);
  if (weights.some((weight) => weight > 0 !== weights[0] > 0)) {
    const gross = system.solveTransposed(u.map(Math.abs));
    for (let x = 0; x < eta.length; x++) if (Math.abs(eta[x]) <= ROUNDING * gross[x]) eta[x] = 0;
  }
  return { states, weights, u, eta };
}

/** Row s of N: the expected visits to each state from s. */
export const rowOf = (moments: Moments, s: number): Weighed => weigh(moments, { states: [s], weights: [1] });

/**
 * J = Σ u·V. A miss in the Bellman equation of x moves J by η(x) times as much, which bounds J's rounding error.
 * Within that bound J is exactly 0, so that a tie between two states has no sign.
 * Where the horizon is too long for that, a J that has cancelled to its last digits is NaN.
 */
export function truthOf({ value, slack, precise }: Moments, { states, weights, eta }: Weighed): number {
  let [truth, gross] = [0, 0];
  for (const [i, s] of states.entries()) {
    truth += weights[i] * value[s];
    gross += Math.abs(weights[i] * value[s]);
  }
  if (!precise) return Math.abs(truth) < 1e4 * ROUNDING * gross ? Number.NaN : truth;
  let error = Number.EPSILON * states.length * gross;
  for (let x = 0; x < eta.length; x++) error += Math.abs(eta[x]) * slack[x];
  return Number.isFinite(error) && Math.abs(truth) <= error ? 0 : truth;
}
