import type { Variant } from "@hstar/study";
import type { CostOf } from "../td/resolve.ts";
import { BLOCK_ROWS, countUpdates } from "../td/stochastic.ts";
import { type Pass, passesOf } from "./estimate.ts";
import { featureCount } from "./features.ts";
import { DIRECT_STEPS } from "./means.ts";

/** CPU seconds, as measured on one core. */
const SECONDS = {
  variant: 2e-6,
  coordinate: 2e-8,
  feature: 5e-9,
  multiplyAdd: 1.2e-9,
  matrixProduct: 1e-6,
  productTerm: 3e-9,
  shuffle: 2e-8,
  update: 1e-8,
  updatedFeature: 5e-9,
};
/** About how many matrix products it takes to tell whether an iteration converges. */
const STABILITY_PRODUCTS = 16;
/** How many matrices of the features' size may be alive at once. */
const MATRICES = 16;

/** The work on A and b, counted in products of k × k matrices. */
function matrixProducts(variants: readonly Variant[], k: number): number {
  let products = STABILITY_PRODUCTS * new Set(variants.map(({ options }) => options.alpha)).size;
  for (const { options } of variants) {
    let left = Number(options.updates ?? k);
    for (; left > DIRECT_STEPS * k; left /= 2) products++;
    products += left / k;
  }
  return products;
}

function secondsOf({ kind, features, variants }: Pass, d: number, transitions: number): number {
  const k = featureCount(d, features);
  const step = d * SECONDS.coordinate + 2 * d * d * SECONDS.multiplyAdd;
  const row = step + k * SECONDS.feature;
  if (kind === "population-td") return 0;
  if (kind === "monte-carlo") return transitions * step;
  if (kind === "means") {
    const product = SECONDS.matrixProduct + k * k * k * SECONDS.productTerm;
    return transitions * (row + k * (k + 1) * SECONDS.multiplyAdd) + matrixProducts(variants, k) * product;
  }
  const { all, longest } = countUpdates(variants, kind === "offline-td" ? transitions : 1);
  const learning = all * (SECONDS.update + k * SECONDS.updatedFeature);
  return learning + (kind === "offline-td" ? transitions * row + longest * SECONDS.shuffle : longest * row);
}

/** Only offline TD grows with the data set: it keeps each transition, and its place in the order. */
function bytesOf({ kind, features, variants }: Pass, d: number, transitions: number): number {
  const k = featureCount(d, features);
  const row = 8 * (2 * k + 1);
  const kept = kind === "offline-td" ? transitions * (row + 12) : 0;
  return kept + (BLOCK_ROWS + 2 * variants.length) * row + MATRICES * 8 * k * k;
}

export function costIn(d: number): CostOf {
  return (variants, transitions) => {
    const cost = { seconds: SECONDS.variant * variants.length, bytes: 0 };
    for (const pass of passesOf(variants)) {
      cost.seconds += secondsOf(pass, d, transitions);
      cost.bytes += bytesOf(pass, d, transitions);
    }
    return cost;
  };
}
