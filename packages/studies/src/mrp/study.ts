import { streamKey } from "@hstar/numerics";
import type { CellRequest, Study } from "@hstar/study";
import { estimate } from "./estimate.ts";
import { manifest } from "./manifest.ts";
import { processOf } from "./model/families.ts";
import { weightingOf } from "./model/targets.ts";
import { resolve, type Sampling } from "./resolve.ts";
import { predict } from "./theory/predict.ts";

function problemOf({ cell, variants, targets }: CellRequest): Parameters<typeof predict>[0] {
  const process = processOf(cell);
  const { trajectories } = cell as Sampling;
  return { process, trajectories, variants, targets: targets.map((target) => weightingOf(process, target)) };
}

/** TD against Monte Carlo on a finite Markov reward process. */
export const mrp: Study = {
  manifest,
  resolve,

  run(request) {
    const { cell, seed, first, count } = request;
    const { sampling, noise } = cell as Sampling;
    return estimate({
      ...problemOf(request),
      sampling,
      noise,
      key: streamKey(seed, manifest.name, cell),
      first,
      count,
    });
  },

  theory: (request) => predict(problemOf(request)),
};
