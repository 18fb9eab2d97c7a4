import type { Resolution, ResolveRequest, Target, Variant } from "@hstar/study";
import { replicationCost } from "./cost.ts";
import type { Job } from "./estimate.ts";
import { modelOf } from "./model/model.ts";
import { invalid, show } from "./model/refusals.ts";
import { defaultTargets, readTarget, statesOf } from "./model/targets.ts";
import { MOST_WATCHED } from "./sample/counts.ts";

/** What every cell holds beside its process. */
export type Sampling = Pick<Job, "trajectories" | "sampling" | "noise">;

const COUNTED = ["td", "monte-carlo"];
const FREE = { seconds: 0, bytes: 0 };

/** Walkers are grouped by the target states that they have visited, so under `counts` those states shape the draws. */
function watchedByCounts(variants: readonly Variant[], targets: readonly Target[]): string[] {
  const v = variants.findIndex(({ estimator }) => !COUNTED.includes(estimator));
  if (v >= 0) {
    const message = `${variants[v].estimator} needs the order of each trajectory's steps, which \`sampling: counts\` does not keep.`;
    throw invalid(["variants", v], message, `Use \`sampling: paths\`, or only ${COUNTED.join(" and ")}.`);
  }
  const watched = statesOf(targets);
  if (watched.length <= MOST_WATCHED) return watched;
  const message = `The targets name ${watched.length} states, but \`sampling: counts\` can follow at most ${MOST_WATCHED}, as each one can double its work.`;
  throw invalid(["targets"], message, "Use `sampling: paths`, or split the targets over several sweeps.");
}

export function resolve(request: ResolveRequest): Resolution {
  const { parameters, variants, simulated, limits } = request;
  const { trajectories, sampling, noise } = parameters as Sampling;
  const model = modelOf(parameters, limits);
  const targets = request.targets?.map((target) => readTarget(target, model)) ?? defaultTargets(model.starts);
  const watched = sampling === "counts" && { watched: watchedByCounts(variants, targets) };
  const cell = { ...model.cell, trajectories, sampling, noise, ...watched };
  const work = { trajectories, sampling, noise, variants };
  const cost = simulated && !model.conflict ? replicationCost(model, targets, work) : FREE;
  // An explicit process's start states are taken by name and not as written, so the rows say which they were.
  const isImplied = request.targets === null && parameters.process !== undefined;
  return {
    derived: isImplied ? { targetStates: model.starts.map(show).join(", ") } : model.derived,
    targets,
    cells: [{ cell, variants: [...variants.keys()], status: "ok", ...model.conflict, ...cost }],
  };
}
