import { Random, streamKey } from "@hstar/numerics";
import { isContraction, scale } from "@hstar/numerics/matrix";
import type { RunRequest, Variant } from "@hstar/study";
import type { IterationOptions } from "../td/fields.ts";
import { type Estimate, estimateOf, UNDEFINED } from "../td/outcome.ts";
import { type Learned, offlineTd, onlineTd, type TransitionSource } from "../td/stochastic.ts";
import { type Features, valueAtOrigin } from "./features.ts";
import { canConverge, dataSetMeans, diagonalMeans, fixedPoint, meanPathTheta } from "./means.ts";
import { type Design, designOfCell } from "./model.ts";
import { populationTd } from "./population.ts";
import { meanReturns, vectorTransitions } from "./trajectories.ts";

/** Variants that share one pass over a replication's transitions. */
export interface Pass {
  /** An estimator's name, or `means` for LSTD and mean-path TD. */
  readonly kind: string;
  /** `means` serves both feature sets in one pass, since svec includes diagonal. */
  features: Features;
  readonly positions: number[];
  readonly variants: Variant[];
}

export function passesOf(variants: readonly Variant[]): Pass[] {
  const passes = new Map<string, Pass>();
  for (const [position, variant] of variants.entries()) {
    const { estimator, options } = variant;
    const kind = estimator === "lstd" || estimator === "mean-path-td" ? "means" : estimator;
    const key = kind === "means" ? kind : `${kind} ${options.features}`;
    const pass = passes.get(key) ?? { kind, features: options.features as Features, positions: [], variants: [] };
    if (options.features === "svec") pass.features = "svec";
    pass.positions.push(position);
    pass.variants.push(variant);
    passes.set(key, pass);
  }
  return [...passes.values()];
}

type Learn = (replication: number) => readonly Learned[];

function fromMeans({ system, M, N }: Design, source: TransitionSource, { features, variants }: Pass): Learn {
  const meansOf = dataSetMeans(source, M * (N - 1));
  // Every trajectory starts with the same features. With too few others A is singular, though rounding may hide it.
  const mostRank = M * (N - 2) + 1;
  return (replication) => {
    const summed = meansOf(replication);
    const converges = new Map<string, boolean>();
    return variants.map(({ estimator, options }) => {
      const means = options.features === features ? summed : diagonalMeans(summed, system.d);
      const isSingular = mostRank < means.b.length;
      if (estimator === "lstd") return { theta: isSingular ? null : fixedPoint(means), stable: canConverge(means.A) };
      const iteration = options as IterationOptions;
      const key = `${options.features} ${iteration.alpha}`;
      const stable = converges.get(key) ?? (!isSingular && isContraction(scale(means.A, iteration.alpha)));
      converges.set(key, stable);
      return { theta: meanPathTheta(means, iteration), stable };
    });
  };
}

/** `stream` opens the data sets' draws or, with a label, an estimator's own. */
function learnerOf(design: Design, pass: Pass, stream: (label?: string) => Random): Learn {
  const { system, h, N, M } = design;
  const { kind, features, variants } = pass;
  if (kind === "population-td") {
    const population = { parameters: system.parameters, h, features };
    const learned = variants.map(({ options }) => populationTd(population, options as IterationOptions));
    return () => learned;
  }
  const source = vectorTransitions(design, features, stream());
  if (kind === "means") return fromMeans(design, source, pass);
  return kind === "online-td" ? onlineTd(source, variants) : offlineTd(source, variants, M * (N - 1), stream(kind));
}

/** Gives each variant's estimate and parameter for each position in the range, in no particular order. */
export function forEachEstimate(
  { cell, variants, seed, first, count }: RunRequest,
  visit: (variant: number, position: number, estimate: Estimate, theta?: Learned["theta"]) => void,
): void {
  const design = designOfCell(cell, true);
  const stream = (label?: string): Random => new Random(streamKey(seed, "lq-vector", cell, label));
  for (const pass of passesOf(variants)) {
    if (pass.kind === "monte-carlo") {
      const meanReturn = meanReturns(design, stream());
      for (let position = 0; position < count; position++) {
        const estimate = estimateOf(meanReturn(first + position), true);
        for (const v of pass.positions) visit(v, position, estimate);
      }
      continue;
    }
    const learn = learnerOf(design, pass, stream);
    for (let position = 0; position < count; position++) {
      for (const [i, { theta, stable }] of learn(first + position).entries()) {
        const features = pass.variants[i].options.features as Features;
        const estimate = theta ? estimateOf(valueAtOrigin(design.system, features, theta), stable) : UNDEFINED;
        visit(pass.positions[i], position, estimate, theta);
      }
    }
  }
}
