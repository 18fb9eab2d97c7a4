import type { Study, Values } from "@hstar/study";
import { resolveSampling } from "../td/resolve.ts";
import { costIn } from "./cost.ts";
import { forEachEstimate } from "./estimate.ts";
import { manifest } from "./manifest.ts";
import { designOfCell } from "./model.ts";
import { dimensionOf, matricesOfCell } from "./parameters.ts";
import { predict } from "./theory.ts";

/** Value estimation on a linear-quadratic system in several dimensions. */
export const lqVector: Study = {
  manifest,

  resolve(request) {
    const { drift, Q, sigma, gamma } = request.parameters;
    const matrices = matricesOfCell(drift, Q, request.limits.dimensions);
    const dimension = dimensionOf(matrices.drift);
    const resolution = resolveSampling({ ...matrices, sigma, gamma }, request, costIn(dimension));
    return { ...resolution, derived: { dimension, ...resolution.derived } };
  },

  run(request) {
    const { variants, count } = request;
    const values = new Float64Array(variants.length * count);
    const outcomes = new Uint8Array(values.length);
    forEachEstimate(request, (variant, position, { value, outcome }) => {
      values[variant * count + position] = value;
      outcomes[variant * count + position] = outcome;
    });
    return { values, outcomes };
  },

  theory({ cell, variants, simulated }) {
    return predict(designOfCell(cell, simulated), variants);
  },

  explain(request) {
    const learned: Values[] = [];
    forEachEstimate({ ...request, first: request.replication, count: 1 }, (variant, _position, _estimate, theta) => {
      learned[variant] = theta === undefined ? {} : { theta: theta && Array.from(theta) };
    });
    return learned;
  },
};
