import type { Target } from "@hstar/study";
import { type Cost, costOf, type Job } from "./estimate.ts";
import { processOf } from "./model/families.ts";
import type { Outline } from "./model/family.ts";
import { layered } from "./model/layered.ts";
import type { Model } from "./model/model.ts";
import { statesOf, weightingOf } from "./model/targets.ts";
import { meanSteps } from "./theory/predict.ts";

type Work = Pick<Job, "trajectories" | "sampling" | "noise" | "variants">;

const STAND_IN = { family: "layered", W: 5, T: 1001, instance: 1 };
/** Below this size, building a process takes about a millisecond. */
const SMALL = 10_000;
const LARGE = 100_000;
/** No trajectory this long can be run, and solving for the exact length would be slow and inaccurate. */
const HOPELESS_STEPS = 1e14;
const LEAST_STEP_SECONDS = 1e-9;

function sizeOf({ states, transitions }: Outline): number {
  return 2 * states + transitions;
}

/** The estimated cost of one replication. */
export function replicationCost(model: Model, targets: readonly Target[], work: Work): Cost {
  const { outline } = model;
  const size = sizeOf(outline);
  const knownSteps = outline.steps ?? outline.typicalSteps?.();
  if (knownSteps !== undefined) {
    if (knownSteps > HOPELESS_STEPS) return { seconds: LEAST_STEP_SECONDS * knownSteps * work.trajectories, bytes: 0 };
    // With cycles the stand-in prices only the walking, so it is kept for processes that take seconds to analyse.
    const isScaled = outline.steps === undefined ? size > LARGE && work.sampling === "paths" : size > SMALL;
    if (isScaled && work.variants.every(({ estimator }) => estimator !== "lstd")) {
      return scaledCost(size, knownSteps, statesOf(targets).length, work);
    }
  }
  const process = processOf(model.cell);
  const steps = outline.steps ?? meanSteps(process);
  // Trajectories too long for a double to count leave no number here, and must not pass for cheap.
  if (!(steps > 0 && steps < Infinity)) return { seconds: Infinity, bytes: 0 };
  return costOf({ ...work, process, meanSteps: steps, targets: targets.map((target) => weightingOf(process, target)) });
}

/**
 * Without cycles or LSTD, the cost is proportional to the size of the process while the steps taken for each unit of
 * size are held. So one stand-in prices every large member of a family, and a grid of them is planned unbuilt.
 */
function scaledCost(size: number, steps: number, watched: number, work: Work): Cost {
  const process = processOf(STAND_IN);
  const scale = size / sizeOf(layered.outline(STAND_IN));
  const layers = STAND_IN.T - 1;
  const states = Array.from({ length: Math.min(watched, process.size) }, (_, s) => s);
  const { seconds, bytes } = costOf({
    ...work,
    process,
    trajectories: (work.trajectories * steps) / (scale * layers),
    meanSteps: layers,
    targets: [{ states, weights: states.map(() => 1) }],
  });
  return { seconds: scale * seconds, bytes: scale * bytes };
}
