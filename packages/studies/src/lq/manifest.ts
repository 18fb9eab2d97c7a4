import type { Field, Manifest } from "@hstar/study";
import { ESTIMATOR_MANIFESTS, OVER_H, POPULATION_COLUMNS, SAMPLING, SAMPLING_COLUMNS } from "../td/fields.ts";

export const DRIFT: Field = {
  type: "number",
  below: 0,
  description: "The drift; the more negative, the faster x returns to 0.",
};

export const manifest: Manifest = {
  name: "lq",
  description: "The value at x = 0 of the scalar system dx = a x dt + sigma dw with reward rate -x^2, sampled every h.",
  version: 1,
  theoryVersion: 1,
  parameters: { a: DRIFT, ...SAMPLING },
  estimators: ESTIMATOR_MANIFESTS,
  targets: ["value"],
  derived: SAMPLING_COLUMNS,
  columns: [
    { name: "theta", type: "number", description: "The mean of the learned parameter." },
    { name: "thetaStar", type: "number", description: "The parameter of the true value function." },
    { name: "mseTruncated", type: "number", description: "Mean-path TD's MSE to second order in alpha." },
    { name: "truncationValid", type: "boolean", description: "Whether mseTruncated is within its range." },
    { name: "mseQuadratic", type: "number", description: "Mean-path TD's MSE to second order in h." },
    { name: "hStarQuadratic", type: "number", description: "The vertex of mseQuadratic; a guide for one update only." },
    { name: "mseStarQuadratic", type: "number", description: "mseQuadratic at its vertex." },
    { name: "hStarLongHorizon", type: "number", description: "The limit of hStarQuadratic as T and B/T grow." },
    ...POPULATION_COLUMNS,
  ],
  optimize: OVER_H,
};
