import type { Manifest } from "@hstar/study";
import { ESTIMATORS } from "./estimators/index.ts";

export const manifest: Manifest = {
  name: "lq",
  description: "The value at x = 0 of the scalar system dx = a x dt + sigma dw with reward rate -x^2, sampled every h.",
  version: 1,
  theoryVersion: 1,
  parameters: {
    a: { type: "number", below: 0, description: "The drift; the more negative, the faster x returns to 0." },
    sigma: { type: "number", above: 0, default: 1, description: "The size of the noise." },
    gamma: { type: "number", above: 0, below: 1, description: "The discount per unit of time." },
    T: { type: "number", above: 0, description: "The duration of a trajectory." },
    B: { type: "integer", min: 1, description: "The budget: how many states a data set may hold." },
    h: { type: "number", above: 0, optional: true, description: "The sampling interval. Give h or N." },
    N: { type: "number", above: 0, optional: true, description: "The states in a trajectory, T/h. Give h or N." },
  },
  estimators: Object.fromEntries([...ESTIMATORS].map(([name, estimator]) => [name, estimator.manifest])),
  targets: ["value"],
  derived: [
    { name: "h", type: "number", description: "The sampling interval, T/N." },
    { name: "N", type: "number", description: "The states in a trajectory, T/h." },
    { name: "M", type: "number", description: "The trajectories in a data set: B/N, rounded down when simulated." },
  ],
  columns: [
    { name: "theta", type: "number", description: "The mean of the learned parameter." },
    { name: "thetaStar", type: "number", description: "The parameter of the true value function." },
  ],
  optimize: { over: "h", spellings: ["h", "N"], by: "mse" },
};
