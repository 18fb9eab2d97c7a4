import { type PathsRequest, type PathTotals, pathsSampler, type StreamKey } from "@hstar/numerics";
import { type Estimates, Outcome, type Variant } from "@hstar/study";
import type { Process, Weighting } from "./process.ts";
import { countsCost, countsSampler } from "./sample/counts.ts";
import { pathsCost } from "./sample/paths-cost.ts";
import type { Statistics } from "./sample/statistics.ts";
import { type LstdSolver, lstdCost, lstdSolver } from "./solve/lstd.ts";
import { type Factored, solverOf } from "./solve/solver.ts";
import { momentsOf, ROUNDING } from "./theory/moments.ts";

export interface Job {
  readonly process: Process;
  readonly trajectories: number;
  /** `counts` serves only `td` and `monte-carlo`. */
  readonly sampling: "paths" | "counts";
  readonly noise: "uniform" | "normal";
  readonly variants: readonly Variant[];
  readonly targets: readonly Weighting[];
  readonly key: StreamKey;
  readonly first: number;
  readonly count: number;
}

export interface Cost {
  readonly seconds: number;
  readonly bytes: number;
}

/** CPU seconds of one term of one estimate, as measured on one core. */
const TERM_SECONDS = 1e-8;
/** A total's rounding grows with the trajectories in it, but no estimate above 10⁻¹² of its terms is taken for a tie. */
const WIDEST_TIE = 1e-12;

type DataSet = Statistics & Partial<PathTotals>;
/** Gives the value of each watched state that was visited, in an array that the next call overwrites. */
type Estimator = (data: DataSet) => Float64Array;

/** The states that some target weights, in increasing order. */
function watchedStates(targets: readonly Weighting[]): number[] {
  return [...new Set(targets.flatMap(({ states }) => states))].sort((a, b) => a - b);
}

function estimatorOf(
  { estimator }: Variant,
  process: Process,
  watched: readonly number[],
  lstd?: LstdSolver,
): Estimator {
  const values = new Float64Array(watched.length);
  const pick = (all: Float64Array): Float64Array => {
    for (let i = 0; i < values.length; i++) values[i] = all[watched[i]];
    return values;
  };
  const divide = (totals?: Float64Array, counts?: Float64Array): Float64Array => {
    if (!totals || !counts) throw new Error(`The sampler does not serve ${estimator}.`);
    for (let i = 0; i < values.length; i++) values[i] = totals[i] / counts[i];
    return values;
  };
  if (lstd) return () => pick(lstd.solve());
  if (estimator === "monte-carlo") return ({ returns, visitors }) => divide(returns, visitors);
  if (estimator === "every-visit-monte-carlo") return ({ everyReturns, visits }) => divide(everyReturns, visits);
  const solver = solverOf(process);
  const all = new Float64Array(process.size);
  let factored: Factored | undefined;
  return ({ counts, rewards }) => {
    factored = solver.factor(counts, undefined, factored);
    return pick(factored.solve(rewards, all));
  };
}

function samplerOf(
  job: Job,
  watched: readonly number[],
  lstds: readonly LstdSolver[],
): (replication: number) => DataSet {
  const { process, trajectories, sampling, noise, key } = job;
  if (sampling === "counts") {
    if (lstds.length > 0) throw new Error("The sampler does not serve lstd.");
    return countsSampler({ process, trajectories, noise, watched, key });
  }
  const add: PathsRequest["onPath"] = (states, rewards, length) => {
    for (const lstd of lstds) lstd.add(states, rewards, length);
  };
  const onPath = lstds.length > 0 ? add : undefined;
  const sample = pathsSampler({ chain: process, trajectories, noise, watched, key, onPath });
  return (replication) => {
    for (const lstd of lstds) lstd.clear();
    return sample(replication);
  };
}

/**
 * Runs every variant on the same data sets. A target is undefined, for all alike, if one of its states was not visited.
 * An estimate that is 0 but for rounding is exactly 0: rounding leans one way, and would decide the ties in `wrongSign`.
 */
export function estimate(job: Job): Estimates {
  const { process, variants, targets, first, count } = job;
  const watched = watchedStates(targets);
  const positionOf = new Map(watched.map((state, position) => [state, position]));
  const positions = targets.map(({ states }) => states.map((state) => positionOf.get(state) as number));
  const lstds = variants.map(({ estimator, options }) =>
    estimator === "lstd" ? lstdSolver(process, options.lambda as number) : undefined,
  );
  const estimators = variants.map((variant, v) => estimatorOf(variant, process, watched, lstds[v]));
  const sample = samplerOf(
    job,
    watched,
    lstds.filter((lstd) => lstd !== undefined),
  );

  const { gross, precise } = momentsOf(process);
  const rewardSizes = watched.map((state) => (precise ? gross[state] : 0));
  const tie = Math.min(WIDEST_TIE, ROUNDING + job.trajectories * Number.EPSILON);

  const values = new Float64Array(variants.length * targets.length * count);
  const outcomes = new Uint8Array(values.length);
  for (let i = 0; i < count; i++) {
    const data = sample(first + i);
    for (let v = 0, at = i; v < estimators.length; v++) {
      const stateValues = estimators[v](data);
      for (let t = 0; t < targets.length; t++, at += count) {
        const { weights } = targets[t];
        let sum = 0;
        let size = 0;
        let visited = true;
        for (let term = 0; term < weights.length; term++) {
          const position = positions[t][term];
          sum += weights[term] * stateValues[position];
          size += Math.abs(weights[term]) * Math.max(Math.abs(stateValues[position]), rewardSizes[position]);
          visited &&= data.visitors[position] > 0;
        }
        if (Math.abs(sum) <= tie * size && size < Infinity) sum = 0;
        values[at] = visited ? sum : Number.NaN;
        if (!visited) outcomes[at] = Outcome.undefined;
        else if (!Number.isFinite(sum)) outcomes[at] = Outcome.diverged;
      }
    }
  }
  return { values, outcomes };
}

/** The estimated cost of one replication, where a trajectory has `meanSteps` steps on average. */
export function costOf(job: Omit<Job, "key" | "first" | "count"> & { readonly meanSteps: number }): Cost {
  const { process, trajectories, sampling, noise, variants, targets, meanSteps } = job;
  const watched = watchedStates(targets);
  const terms = targets.reduce((sum, { states }) => sum + states.length, 0);
  const data = { process, trajectories, noise, watched, meanSteps };
  const recorded = variants.some(({ estimator }) => estimator === "lstd");
  let { seconds, bytes } = sampling === "counts" ? countsCost(data) : pathsCost({ ...data, recorded });
  for (const { estimator, options } of variants) {
    let solving: Cost = { seconds: 0, bytes: 0 };
    if (estimator === "td") solving = solverOf(process);
    if (estimator === "lstd") solving = lstdCost(process, options.lambda as number, meanSteps, trajectories);
    seconds += solving.seconds + terms * TERM_SECONDS;
    bytes += solving.bytes + 8 * watched.length;
  }
  return { seconds, bytes };
}
