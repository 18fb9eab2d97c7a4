import { systemOf } from "../lq/model.ts";
import { lq } from "../lq/study.ts";

export const MAIN = { a: -8, sigma: 1, gamma: 0.9, T: 8, B: 4096 };
export const LSTD = { estimator: "lstd", options: {} };
export const MONTE_CARLO = { estimator: "monte-carlo", options: {} };

export function meanPath({ alpha, updates, theta0 = 0 }) {
  return { estimator: "mean-path-td", options: { alpha, updates, theta0 } };
}

export function population({ alpha, updates, theta0 = 0 }) {
  return { estimator: "population-td", options: { alpha, updates, theta0 } };
}

export function offline(options) {
  return { estimator: "offline-td", options: { epochs: 1, theta0: 0, iterate: "averaged", ...options } };
}

export function online(options) {
  return { estimator: "online-td", options: { theta0: 0, iterate: "averaged", ...options } };
}

/** Resolves a cell of the main setting, changed by `inputs`. */
export function resolve(inputs, variants = [LSTD], simulated = true) {
  const limits = { dimensions: 16, states: 0, transitions: 0 };
  const { derived, targets, cells } = lq.resolve({
    parameters: { ...MAIN, ...inputs },
    variants,
    targets: null,
    simulated,
    limits,
  });
  return { ...cells[0], cells, derived, request: { cell: cells[0].cell, variants, targets } };
}

export function theory(inputs, variant, simulated = false) {
  return lq.theory({ ...resolve(inputs, [variant], simulated).request, simulated })[0];
}

/** One series for each variant. */
export function run(inputs, variants, { seed = 1, first = 0, count }) {
  const { values, outcomes } = lq.run({ ...resolve(inputs, variants).request, seed, first, count });
  const part = (all, v) => [...all.subarray(v * count, (v + 1) * count)];
  return variants.map((_, v) => ({ values: part(values, v), outcomes: part(outcomes, v) }));
}

export function squaredErrors(inputs, { values }) {
  const { V } = systemOf({ ...MAIN, ...inputs });
  return values.map((value) => (value - V) ** 2);
}

export function optimum(inputs, variant, over = "h") {
  return lq.theoryOptimum({ parameters: { ...MAIN, ...inputs }, variant, target: { name: "value" }, over });
}
