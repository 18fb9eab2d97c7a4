import { lqVector } from "../lq-vector/study.ts";

export const DRIFT = [
  [-6, 2, 0],
  [-1, -8, 3],
  [0.5, -2, -10],
];
export const THREE = { drift: DRIFT, sigma: 1, gamma: 0.9, T: 8, B: 1024 };
export const COST = [
  [2, 0.5, 0],
  [0.5, 1, -0.3],
  [0, -0.3, 0.5],
];

/** A variant with the defaults of a sweep file. */
export function variant(estimator, options = {}) {
  const fields = Object.entries(lqVector.manifest.estimators[estimator].options);
  const defaults = fields.flatMap(([name, field]) => (field.default === undefined ? [] : [[name, field.default]]));
  return { estimator, options: { ...Object.fromEntries(defaults), ...options } };
}

/** Resolves a cell of the three-dimensional setting, changed by `inputs`. The variants must share a cell. */
export function resolve(inputs, variants = [variant("lstd")], simulated = true) {
  const limits = { dimensions: 16, states: 0, transitions: 0 };
  const parameters = { ...THREE, ...inputs };
  const { derived, targets, cells } = lqVector.resolve({ parameters, variants, targets: null, simulated, limits });
  return { ...cells[0], derived, request: { cell: cells[0].cell, variants, targets } };
}

export function theory(inputs, one, simulated = false) {
  return lqVector.theory({ ...resolve(inputs, [one], simulated).request, simulated })[0];
}

/** One series for each variant. */
export function run(inputs, variants, { seed = 1, first = 0, count }) {
  const { values, outcomes } = lqVector.run({ ...resolve(inputs, variants).request, seed, first, count });
  const part = (all, v) => [...all.subarray(v * count, (v + 1) * count)];
  return variants.map((_, v) => ({ values: part(values, v), outcomes: part(outcomes, v) }));
}
