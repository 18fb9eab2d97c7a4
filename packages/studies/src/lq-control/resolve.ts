import type { Resolution, ResolvedCell, ResolveRequest, Target, Values, Variant } from "@hstar/study";
import { LRUCache } from "lru-cache";
import { BLOCK, featureCounts } from "./data-set.ts";
import { TARGETS } from "./manifest.ts";
import { type Cell, episodesOf, type Matrices, readMatrices } from "./system.ts";

const NOTES = {
  too_few_points:
    "An episode of one transition only ever acts at x = 0, so no gain can be learned. Raise episodeLength.",
  over_budget: "One episode of episodeLength transitions is more than the budget B. Raise B or lower episodeLength.",
};

/** CPU seconds, as measured on one core. A multiplication and addition is `summed` over the data, and else a `product`. */
const SECONDS = {
  replication: 1e-5,
  coordinate: 2.3e-8,
  summed: 1.5e-10,
  product: 1.6e-9,
  iteration: 1e-5,
  scoring: 6e-5,
};
/** Scoring a gain takes about this many products of d × d matrices. */
const SCORING_PRODUCTS = 150;

const targets: readonly Target[] = TARGETS.map((name) => ({ name, definition: name }));

export const iterationsOf = ({ options }: Variant): number => options.iterations as number;

/** A grid has few systems and many cells, and testing stability is slow beside the rest. */
const checkedMatrices = new LRUCache<string, Matrices>({ max: 256 });

function matricesOf({ drift, inputMatrix, Q, R }: Values, limit: number): Matrices {
  const given = { drift, inputMatrix, Q, R };
  const key = JSON.stringify([given, limit]);
  const matrices = checkedMatrices.get(key) ?? readMatrices(given, limit);
  checkedMatrices.set(key, matrices);
  return matrices;
}

function costOf(cell: Cell, variants: readonly Variant[]): Pick<ResolvedCell, "seconds" | "bytes"> {
  const [d, m] = [cell.drift.length, cell.R.length];
  const { p, q } = featureCounts(d, m);
  const iterations = variants.reduce((most, variant) => Math.max(most, iterationsOf(variant)), 0);
  const sums = p * (p + q);
  const seconds =
    SECONDS.replication +
    SECONDS.product * p * sums +
    episodesOf(cell) * cell.episodeLength * (SECONDS.coordinate * (d + m) + SECONDS.summed * sums) +
    iterations * (SECONDS.iteration + SECONDS.product * q * q * (p + q)) +
    variants.length * (SECONDS.scoring + SECONDS.product * SCORING_PRODUCTS * d * d * d);
  // The sums and the copies that solving them makes, a block of samples, and each variant's weights.
  return { seconds, bytes: 8 * (5 * sums + BLOCK * (p + q + d + m) + variants.length * (p + d * m)) };
}

function faultOf({ B, episodeLength }: Cell): keyof typeof NOTES | null {
  if (episodeLength < 2) return "too_few_points";
  return B < episodeLength ? "over_budget" : null;
}

export function resolve({ parameters, variants, simulated, limits }: ResolveRequest): Resolution {
  const { sigma, gamma, h, B, episodeLength } = parameters as Cell;
  const { drift, inputMatrix, Q, R } = matricesOf(parameters, limits.dimensions);
  const cell: Cell = { drift, inputMatrix, Q, R, sigma, gamma, h, B, episodeLength };
  const fault = faultOf(cell);
  const resolved: ResolvedCell = {
    cell,
    variants: [...variants.keys()],
    ...(fault ? { status: fault, note: NOTES[fault] } : { status: "ok" }),
    ...(simulated && !fault ? costOf(cell, variants) : { seconds: 0, bytes: 0 }),
  };
  return { derived: { episodes: fault ? null : episodesOf(cell) }, targets, cells: [resolved] };
}
