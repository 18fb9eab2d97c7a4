import type { EstimatorManifest, Field, Manifest } from "@hstar/study";
import { ESTIMATOR_MANIFESTS, OVER_H, POPULATION_COLUMNS, SAMPLING, SAMPLING_COLUMNS } from "../td/fields.ts";

export const FEATURES: Field = {
  type: "choice",
  choices: ["svec", "diagonal"],
  default: "svec",
  description: "svec has every product of two coordinates, and so the true value function; diagonal has the squares.",
};

const withFeatures = (name: string, estimator: EstimatorManifest): EstimatorManifest =>
  name === "monte-carlo" ? estimator : { ...estimator, options: { ...estimator.options, features: FEATURES } };

export const manifest: Manifest = {
  name: "lq-vector",
  description: "The value at x = 0 of the system dx = drift x dt + sigma dw with reward rate -x'Qx, sampled every h.",
  version: 1,
  theoryVersion: 1,
  parameters: {
    drift: {
      type: "structure",
      description: "A stable matrix, or { dimension, instance } for a random one with eigenvalues in [-12, -4].",
    },
    Q: {
      type: "structure",
      optional: true,
      description: "The cost of the state: symmetric and positive semidefinite. The identity if left out.",
    },
    ...SAMPLING,
  },
  estimators: Object.fromEntries(
    Object.entries(ESTIMATOR_MANIFESTS).map(([name, estimator]) => [name, withFeatures(name, estimator)]),
  ),
  targets: ["value"],
  derived: [{ name: "dimension", type: "integer", description: "The number of state variables." }, ...SAMPLING_COLUMNS],
  columns: POPULATION_COLUMNS,
  optimize: OVER_H,
};
