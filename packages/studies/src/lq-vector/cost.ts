import type { Variant } from "@hstar/study";
import type { CostOf } from "../td/resolve.ts";
import { BLOCK_ROWS, countUpdates } from "../td/stochastic.ts";
import { type Pass, passesOf } from "./estimate.ts";
import { featureCount } from "./features.ts";
import { DIRECT_STEPS } from "./means.ts";

/** CPU seconds, as measured on one core. */
const SECONDS = {
  variant: 2e-6,
  step: 1.1e-8,
  coordinate: 6.5e-9,
  coordinatePair: 6e-10,
  feature: 6.5e-9,
  featurePair: 1.4e-10,
  matrixProduct: 1e-6,
  productTerm: 3e-9,
  shuffle: 5e-9,
  update: 5e-9,
  updatedFeature: 7e-9,
};
/** Past this many bytes of transitions, offline TD's random order misses the cache and takes about twice as long. */
const CACHED_BYTES = 2_000_000;
/** About how many matrix products it takes to tell whether an iteration converges. LSTD seldom needs them. */
const STABILITY_PRODUCTS = 16;
/** How many matrices of the features' size may be alive at once. */
const MATRICES = 16;

const rowBytes = (k: number): number => 8 * (2 * k + 1);

/** The work on A and b, counted in products of k × k matrices. */
function matrixProducts(variants: readonly Variant[], k: number): number {
  let products = STABILITY_PRODUCTS * new Set(variants.flatMap(({ options }) => options.alpha ?? [])).size;
  for (const { options } of variants) {
    let left = Number(options.updates ?? k);
    for (; left > DIRECT_STEPS * k; left /= 2) products++;
    products += left / k;
  }
  return products;
}

function secondsOf({ kind, features, variants }: Pass, d: number, transitions: number): number {
  const k = featureCount(d, features);
  const step = SECONDS.step + d * SECONDS.coordinate + d * d * SECONDS.coordinatePair;
  const row = step + k * SECONDS.feature;
  if (kind === "population-td") return 0;
  if (kind === "monte-carlo") return transitions * step;
  if (kind === "means") {
    const product = SECONDS.matrixProduct + k * k * k * SECONDS.productTerm;
    return transitions * (row + k * (k + 1) * SECONDS.featurePair) + matrixProducts(variants, k) * product;
  }
  const { all, longest } = countUpdates(variants, kind === "offline-td" ? transitions : 1);
  const learning = all * (SECONDS.update + k * SECONDS.updatedFeature);
  if (kind === "online-td") return learning + longest * row;
  const slowdown = transitions * rowBytes(k) > CACHED_BYTES ? 2 : 1;
  return transitions * row + slowdown * (learning + longest * SECONDS.shuffle);
}

/** Only offline TD grows with the data set: it keeps each transition, and its place in the order. */
function bytesOf({ kind, features, variants }: Pass, d: number, transitions: number): number {
  const k = featureCount(d, features);
  const row = rowBytes(k);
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
