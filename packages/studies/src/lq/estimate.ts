import { Random, simulateAutoregression, streamKey } from "@hstar/numerics";
import type { RunRequest, Variant } from "@hstar/study";
import type { IterationOptions } from "../td/fields.ts";
import { type Estimate, estimateOf } from "../td/outcome.ts";
import { type Learned, offlineTd, onlineTd } from "../td/stochastic.ts";
import { dataSetReader, processOf } from "./data-set.ts";
import { ESTIMATORS } from "./estimators/index.ts";
import { finalTheta } from "./estimators/mean-path-td.ts";
import { type Design, designOfCell } from "./model.ts";
import { stationaryOf } from "./population.ts";
import { scalarTransitions } from "./transitions.ts";

/** Mean-path TD on the stationary means, in which nothing is random. */
function populationEstimate(design: Design, options: IterationOptions): Estimate {
  const { Bh, thetaTD, alphaLimit } = stationaryOf(design);
  return estimateOf(design.system.c * finalTheta({ A: -Bh, b: Bh * thetaTD }, options), options.alpha < alphaLimit);
}

/** Gives each variant's estimate for each position in the range, in no particular order. */
export function forEachEstimate(
  { cell, variants, seed, first, count }: RunRequest,
  visit: (variant: number, position: number, estimate: Estimate) => void,
): void {
  const design = designOfCell(cell, true);
  const { system } = design;
  const key = streamKey(seed, "lq", cell);
  const positionsOf = (name: string): number[] => [...variants.keys()].filter((v) => variants[v].estimator === name);

  const fromSums = variants.flatMap(({ estimator: name, options }, v) => {
    const estimator = ESTIMATORS.get(name);
    return estimator ? [{ v, estimator, options }] : [];
  });
  if (fromSums.length > 0) {
    const read = dataSetReader(design);
    simulateAutoregression(processOf(design), { key, first, count }, (sums, position) => {
      const data = read(sums);
      for (const { v, estimator, options } of fromSums) visit(v, position, estimator.estimate(data, system, options));
    });
  }

  const stochastic = (
    name: string,
    prepare: (variants: Variant[]) => (replication: number) => readonly Learned[],
  ): void => {
    const positions = positionsOf(name);
    if (positions.length === 0) return;
    const learn = prepare(positions.map((v) => variants[v]));
    for (let position = 0; position < count; position++) {
      for (const [i, { theta, stable }] of learn(first + position).entries()) {
        visit(positions[i], position, estimateOf(system.c * (theta?.[0] ?? Number.NaN), stable));
      }
    }
  };
  stochastic("offline-td", (chosen) => {
    const shuffles = new Random(streamKey(seed, "lq", cell, "offline-td"));
    return offlineTd(scalarTransitions(design, new Random(key)), chosen, design.M * (design.N - 1), shuffles);
  });
  stochastic("online-td", (chosen) => onlineTd(scalarTransitions(design, new Random(key)), chosen));

  for (const v of positionsOf("population-td")) {
    const estimate = populationEstimate(design, variants[v].options as IterationOptions);
    for (let position = 0; position < count; position++) visit(v, position, estimate);
  }
}
