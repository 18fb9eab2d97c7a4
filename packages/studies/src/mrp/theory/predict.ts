import type { Column, Prediction, Variant } from "@hstar/study";
import type { Process, Weighting } from "../process.ts";
import { advantageTheory, isAdvantage } from "./advantage.ts";
import { varianceOf } from "./covariance.ts";
import { trajectoriesNeeded, wrongSignRate } from "./decisions.ts";
import { type Moments, momentsOf } from "./moments.ts";
import { poolingOf } from "./pooling.ts";
import { truthOf, weigh } from "./weigh.ts";

export const THEORY_COLUMNS: Column[] = Object.entries({
  pooling: "For one state's value: TD's limiting variance over first-visit Monte Carlo's.",
  theoryWrongSign: "The predicted chance that an estimate has the wrong sign.",
  sampleSizeFor5Percent: "The trajectories that bring that chance down to 5%.",
  occupancyDistance: "For an advantage: half the total difference in expected visits from its two states.",
  meetingTime: "The expected steps until greedily coupled walkers from the two states are in one state at once.",
  crossingTime: "The least expected steps until the paths from the two states have a state in common.",
  tdUpperBound: "An upper bound on trajectories times TD's limiting MSE for the advantage.",
  mcLowerBound: "A lower bound on the same for Monte Carlo, if neither state can follow the other.",
}).map(([name, description]) => ({ name, type: "number", description }));

interface TheoryRequest {
  readonly process: Process;
  readonly trajectories: number;
  readonly variants: readonly Variant[];
  readonly targets: readonly Weighting[];
}

/** The expected length of a trajectory. */
export function meanSteps(process: Process): number {
  return momentsOf(process).visits.reduce((sum, visits) => sum + visits, 0);
}

function errorColumns(truth: number, variance: number | null, n: number): Partial<Prediction> {
  if (variance === null) return {};
  return {
    theoryMse: variance / n,
    theoryBias: 0,
    theoryVariance: variance / n,
    theoryMethod: "asymptotic",
    theoryWrongSign: wrongSignRate(truth, variance, n),
    sampleSizeFor5Percent: trajectoriesNeeded(truth, variance, 0.05),
  };
}

function predictTarget(
  moments: Moments,
  weighting: Weighting,
  { variants, trajectories }: TheoryRequest,
): Prediction[] {
  const target = weigh(moments, weighting);
  const truth = truthOf(moments, target);
  if (!moments.precise) return variants.map(() => ({ truth }));
  const shared = {
    truth,
    pooling: target.states.length === 1 ? poolingOf(moments, target) : null,
    ...(isAdvantage(target) ? advantageTheory(moments, target) : {}),
  };
  return variants.map((variant) => ({
    ...errorColumns(truth, varianceOf(moments, target, variant), trajectories),
    ...shared,
  }));
}

/** Variant v and target t are at `v * targets.length + t`. */
export function predict(request: TheoryRequest): Prediction[] {
  const moments = momentsOf(request.process);
  const byTarget = request.targets.map((weighting) => predictTarget(moments, weighting, request));
  return request.variants.flatMap((_, v) => byTarget.map((rows) => rows[v]));
}
