import { Random, streamKey } from "@hstar/numerics";
import { type Matrix, toRows } from "@hstar/numerics/matrix";
import type { CellRequest, Study, Target, Values } from "@hstar/study";
import { estimateOf, UNDEFINED } from "../td/outcome.ts";
import { continuousValue, optimumOf } from "./continuous.ts";
import { dataSetFitter } from "./data-set.ts";
import { type Learned, lspi } from "./lspi.ts";
import { manifest } from "./manifest.ts";
import { iterationsOf, resolve } from "./resolve.ts";
import { holdCost, limitGainOf, type Sampled, sampledOf, sampledValue } from "./sampled.ts";
import { type Cell, episodesOf, systemOf } from "./system.ts";

const sampledOfCell = (cell: Values): Sampled => sampledOf(systemOf(cell as Cell), cell.h as number);

/** For each target, the exact value of a gain. */
function scorersOf(sampled: Sampled, targets: readonly Target[]): ((K: Matrix) => number)[] {
  const cost = holdCost(sampled);
  return targets.map(({ definition }) =>
    definition === "hold" ? (K) => sampledValue(sampled, cost, K) : (K) => continuousValue(sampled, K),
  );
}

/** What each variant learns from a replication's data set. */
function learnerOf(sampled: Sampled, request: CellRequest & { seed: number }): (replication: number) => Learned[] {
  const cell = request.cell as Cell;
  const random = new Random(streamKey(request.seed, manifest.name, cell));
  const fit = dataSetFitter(sampled, { episodes: episodesOf(cell), episodeLength: cell.episodeLength });
  const iterations = request.variants.map(iterationsOf);
  return (replication) => {
    random.reset(replication);
    return lspi(sampled, fit(random), iterations);
  };
}

/** Learning to control a linear-quadratic system. An estimate is the learned gain's value; the truth is the best value. */
export const lqControl: Study = {
  manifest,
  resolve,

  run(request) {
    const { cell, variants, targets, first, count } = request;
    const sampled = sampledOfCell(cell);
    const [learn, scorers] = [learnerOf(sampled, request), scorersOf(sampled, targets)];
    const values = new Float64Array(variants.length * targets.length * count);
    const outcomes = new Uint8Array(values.length);
    for (let position = 0; position < count; position++) {
      for (const [v, { status, gain }] of learn(first + position).entries()) {
        for (const [t, score] of scorers.entries()) {
          const { value, outcome } = status === "singular" ? UNDEFINED : estimateOf(score(gain), status === "ok");
          const index = (v * targets.length + t) * count + position;
          values[index] = value;
          outcomes[index] = outcome;
        }
      }
    }
    return { values, outcomes };
  },

  theory({ cell, variants, targets }) {
    const sampled = sampledOfCell(cell);
    const [truth, scorers] = [optimumOf(sampled).V, scorersOf(sampled, targets)];
    return variants.flatMap((variant) => {
      const gain = limitGainOf(sampled, iterationsOf(variant));
      return scorers.map((score) =>
        gain ? { truth, theoryBias: score(gain) - truth, theoryMethod: "asymptotic" as const } : { truth },
      );
    });
  },

  explain(request) {
    const learn = learnerOf(sampledOfCell(request.cell), request);
    return learn(request.replication).map(({ status, gain, weights }) => ({
      gain: status === "singular" ? null : toRows(gain),
      weights,
      lastStep: status,
    }));
  },
};
