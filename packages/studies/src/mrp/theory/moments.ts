import type { Process } from "../process.ts";
import { type Factored, solverOf } from "../solve/solver.ts";

/** A sum this small beside the sizes of its terms is 0 but for rounding. */
export const ROUNDING = 16 * Number.EPSILON;
/** Values grow with the horizon, so past this one their differences keep under four digits. */
export const LONGEST_HORIZON = 1e12;

/** What the theory needs of each state. Q is the state-to-state matrix, and N = (I − Q)⁻¹ is never formed. */
export interface Moments {
  readonly process: Process;
  /** `solve` multiplies by N, and `solveTransposed` by N′. */
  readonly system: Factored;
  /** V = N·(the mean reward of a step). */
  readonly value: Float64Array;
  /** N·|the mean reward of a step|: the size of what cancels in V. */
  readonly gross: Float64Array;
  /** σ², the variance of reward + V(next). */
  readonly stepVariance: Float64Array;
  /** v = N·σ². */
  readonly returnVariance: Float64Array;
  /** m = N′·start, the visits per trajectory. Never 0, since it divides. */
  readonly visits: Float64Array;
  /** L = N·1, the steps that are left. */
  readonly horizon: Float64Array;
  /** A bound on how far V misses each state's Bellman equation, the rounding of the inputs included. */
  readonly slack: Float64Array;
  /** No horizon is above `LONGEST_HORIZON`. */
  readonly precise: boolean;
}

const known = new WeakMap<Process, Moments>();

/** For each state, the mean of `term` over its transitions. */
function overTransitions({ size, first, p }: Process, term: (t: number, s: number) => number): Float64Array {
  const means = new Float64Array(size);
  for (let s = 0; s < size; s++) {
    for (let t = first[s]; t < first[s + 1]; t++) means[s] += p[t] * term(t, s);
  }
  return means;
}

function solveMoments(process: Process): Moments {
  const { size, first, to, mean, variance } = process;
  const system = solverOf(process).factor(process.p);
  const value = system.solve(overTransitions(process, (t) => mean[t]));
  const gross = system.solve(overTransitions(process, (t) => Math.abs(mean[t])));
  const next = (t: number): number => (to[t] === size ? 0 : value[to[t]]);
  const stepVariance = overTransitions(process, (t, s) => {
    const delta = mean[t] + next(t) - value[s];
    return variance[t] + (Math.abs(delta) <= ROUNDING * gross[s] ? 0 : delta * delta);
  });
  const residual = overTransitions(process, (t, s) => mean[t] + next(t) - value[s]);
  const slack = overTransitions(process, (t) => Math.abs(mean[t]) + Math.abs(next(t))).map(
    (terms, s) => Math.abs(residual[s]) + Number.EPSILON * (first[s + 1] - first[s] + 2) * terms,
  );
  const horizon = system.solve(new Float64Array(size).fill(1));
  return {
    process,
    system,
    value,
    gross,
    stepVariance,
    returnVariance: system.solve(stepVariance),
    visits: system.solveTransposed(process.start).map((m) => Math.max(m, Number.MIN_VALUE)),
    horizon,
    slack,
    precise: horizon.every((steps) => steps <= LONGEST_HORIZON),
  };
}

export function momentsOf(process: Process): Moments {
  const moments = known.get(process) ?? solveMoments(process);
  known.set(process, moments);
  return moments;
}
