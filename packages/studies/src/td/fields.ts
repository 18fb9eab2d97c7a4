// What the scalar and the vector study declare alike.
import type { Column, EstimatorManifest, Field, Manifest } from "@hstar/study";

export const SIGMA: Field = { type: "number", above: 0, default: 1, description: "The size of the noise." };
export const GAMMA: Field = { type: "number", above: 0, below: 1, description: "The discount per unit of time." };

export const SAMPLING = {
  sigma: SIGMA,
  gamma: GAMMA,
  T: { type: "number", above: 0, optional: true, description: "The duration of a trajectory." },
  B: { type: "integer", min: 1, optional: true, description: "The budget: how many states a data set may hold." },
  h: { type: "number", above: 0, optional: true, description: "The sampling interval. Give h or N." },
  N: { type: "number", above: 0, optional: true, usuallyWhole: true, description: "The states in a trajectory, T/h." },
} satisfies Record<string, Field>;

export const SAMPLING_COLUMNS: readonly Column[] = [
  { name: "h", type: "number", description: "The sampling interval, T/N." },
  { name: "N", type: "number", description: "The states in a trajectory, T/h." },
  { name: "M", type: "number", description: "The trajectories in a data set: B/N, rounded down when simulated." },
];

export const POPULATION_COLUMNS: readonly Column[] = [
  { name: "stationaryError", type: "number", description: "Population TD's squared distance from its fixed point." },
  { name: "errorBound", type: "number", description: "The bound on stationaryError, where alpha <= alphaSafe." },
  { name: "alphaSafe", type: "number", description: "The step size up to which population TD's bounds hold." },
  { name: "alphaLimit", type: "number", description: "The step size at which population TD stops converging." },
];

export const OVER_H: Manifest["optimize"] = { over: "h", spellings: ["h", "N"], by: "mse" };

export const ITERATION = {
  alpha: { type: "number", above: 0, description: "The step size." },
  updates: { type: "integer", min: 0, description: "The number of updates." },
  theta0: { type: "number", default: 0, description: "The parameter before the first update." },
} satisfies Record<string, Field>;

export type IterationOptions = Readonly<Record<keyof typeof ITERATION, number>>;

const STOCHASTIC: Record<string, Field> = {
  theta0: ITERATION.theta0,
  iterate: {
    type: "choice",
    choices: ["averaged", "last"],
    default: "averaged",
    description: "Which iterate is reported.",
  },
  radius: { type: "number", above: 0, optional: true, description: "Projects theta onto the ball of this radius." },
};

const EPOCHS: Field = { type: "integer", min: 1, default: 1, description: "The passes over the data set." };

export const ESTIMATOR_MANIFESTS = {
  lstd: { description: "Least-squares TD: the fixed point of TD on the data set.", version: 1, options: {} },
  "monte-carlo": {
    description: "The mean discounted return of the trajectories, which ignores time beyond T.",
    version: 1,
    options: {},
  },
  "mean-path-td": {
    description: "TD with each update averaged over the whole data set.",
    version: 1,
    options: ITERATION,
  },
  "offline-td": {
    description: "TD on one transition at a time, through the data set in a new random order each epoch.",
    version: 1,
    options: { alpha: ITERATION.alpha, epochs: EPOCHS, ...STOCHASTIC },
  },
  "online-td": {
    description: "TD along one continuing trajectory. It needs neither T nor B.",
    version: 1,
    options: { alpha: ITERATION.alpha, updates: ITERATION.updates, ...STOCHASTIC },
  },
  "population-td": {
    description: "TD with each update replaced by its mean under the stationary law. It needs neither T nor B.",
    version: 1,
    options: ITERATION,
  },
} satisfies Record<string, EstimatorManifest>;

export function usesDataSet({ estimator }: { readonly estimator: string }): boolean {
  return estimator !== "online-td" && estimator !== "population-td";
}
