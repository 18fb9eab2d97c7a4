import type { Study, Values } from "@hstar/study";
import { type CostOf, resolveSampling } from "../td/resolve.ts";
import { countUpdates } from "../td/stochastic.ts";
import { forEachEstimate } from "./estimate.ts";
import { ESTIMATORS } from "./estimators/index.ts";
import { manifest } from "./manifest.ts";
import { designOfCell, type Parameters, systemOf } from "./model.ts";
import { optimum, predict } from "./theory.ts";

/** CPU seconds, as measured on one core. */
const SECONDS = {
  replication: 3e-7,
  variant: 1e-7,
  kernelStep: 1.5e-9,
  learner: 6e-7,
  epoch: 1.2e-7,
  transition: 8.5e-9,
  shuffle: 5.5e-9,
  update: 5.5e-9,
};
/** Past this many transitions, offline TD's random order misses the cache and takes about twice as long. */
const CACHED_TRANSITIONS = 200_000;
/** The kernel's tables and buffers, whatever B and N are. */
const KERNEL_BYTES = 65536;
/** Offline TD keeps each transition, and its place in the order. */
const OFFLINE_BYTES = 36;

const costOf: CostOf = (variants, transitions) => {
  const offline = countUpdates(
    variants.filter(({ estimator }) => estimator === "offline-td"),
    transitions,
  );
  const online = countUpdates(
    variants.filter(({ estimator }) => estimator === "online-td"),
    1,
  );
  const kept = offline.all > 0 ? transitions : 0;
  const summed = variants.some(({ estimator }) => ESTIMATORS.has(estimator)) ? transitions : 0;
  const learners = variants.filter(({ estimator }) => estimator === "offline-td" || estimator === "online-td").length;
  const epochs = kept > 0 ? offline.longest / kept : 0;
  const slowdown = kept > CACHED_TRANSITIONS ? 2 : 1;
  const seconds =
    SECONDS.replication +
    SECONDS.variant * variants.length +
    SECONDS.kernelStep * summed +
    SECONDS.learner * learners +
    SECONDS.epoch * epochs +
    SECONDS.transition * (kept + online.longest) +
    SECONDS.update * online.all +
    slowdown * (SECONDS.shuffle * offline.longest + SECONDS.update * offline.all);
  return { seconds, bytes: KERNEL_BYTES + OFFLINE_BYTES * kept };
};

/** Value estimation on the scalar linear-quadratic system. */
export const lq: Study = {
  manifest,

  resolve(request) {
    const { a, sigma, gamma } = request.parameters;
    return resolveSampling({ a, sigma, gamma }, request, costOf);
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
    return predict(designOfCell(cell, simulated), variants, Number(cell.B));
  },

  fromMean({ cell, variant, mean }) {
    return { theta: variant.estimator === "monte-carlo" ? null : mean / systemOf(cell as Parameters).c };
  },

  theoryOptimum({ parameters, variant, over }) {
    return over === "h" || over === "N" ? optimum(parameters as Parameters, variant, over) : null;
  },

  explain(request) {
    const { c } = systemOf(request.cell as Parameters);
    const learned: Values[] = [];
    forEachEstimate({ ...request, first: request.replication, count: 1 }, (variant, _, { value }) => {
      learned[variant] =
        request.variants[variant].estimator === "monte-carlo" ? {} : { theta: Number.isNaN(value) ? null : value / c };
    });
    return learned;
  },
};
