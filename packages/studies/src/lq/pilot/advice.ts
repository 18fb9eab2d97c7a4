import { exp } from "@hstar/numerics";
import type { Edge } from "@hstar/study";
import { lstd } from "../estimators/lstd.ts";
import { systemOf } from "../model.ts";
import { lstdOptimum, lstdTheory } from "../public.ts";
import { type Fit, fitPilot } from "./fit.ts";
import type { Pilot } from "./recording.ts";
import { figure, unusablePilot } from "./refusal.ts";
import { subsampledH } from "./subsample.ts";

const Z_95 = 1.959963984540054;

/** The data set to be collected: B states in trajectories of duration T. */
export type Goal = Readonly<Record<"gamma" | "T" | "B", number>>;
/** An interval, and LSTD's MSE there under the fitted model. */
export type Choice = Readonly<Record<"h" | "theoryMse", number>>;

export interface Advice {
  readonly fit: Fit;
  readonly model: Choice;
  readonly edge: Edge;
  /** The best intervals at the ends of the 95% interval of a, in rising order. */
  readonly hRange: readonly number[];
  /** The better of the two intervals around the model's that divide T. */
  readonly whole: Choice & { readonly N: number };
  readonly subsample: Choice | null;
}

export function adviseOn(pilot: Pilot, goal: Goal): Advice {
  const { gamma, T, B } = goal;
  const fit = fitPilot(pilot);
  const { a, aSe, sigma } = fit;
  // The MSE is σ⁴ times that at σ = 1, so the best h is the same whatever the unit of x.
  const bestAt = (drift: number): { hStar: number; edge: Edge } => {
    const best = lstdOptimum({ ...goal, a: drift });
    if (best) return best;
    const message = `With a = ${figure(drift)} and T = ${T}, the theory is beyond the range of double precision.`;
    throw unusablePilot("out_of_range", message, "Give T and gamma in the unit of the time column.");
  };
  const choiceOf = (h: number): Choice => {
    const { mse } = lstdTheory({ ...goal, a, N: Math.min(T / h, B) });
    return { h, theoryMse: mse * sigma * sigma * sigma * sigma };
  };

  const { hStar, edge } = bestAt(a);
  const [whole] = [Math.floor(T / hStar), Math.ceil(T / hStar)]
    .map((N) => Math.min(Math.max(N, lstd.theory.leastN), B))
    .map((N) => ({ ...choiceOf(T / N), N }))
    .sort((one, other) => one.theoryMse - other.theoryMse);
  // The interval is taken on the scale of ln(−a), so that both ends stay negative.
  const factor = exp((Z_95 * aSe) / -a);
  const hRange = [a * factor, a / factor].map((drift) => bestAt(drift).hStar).sort((one, other) => one - other);
  const thinned = subsampledH(pilot, systemOf({ a, sigma, gamma }), { low: T / B, high: T / lstd.theory.leastN });
  return { fit, model: choiceOf(hStar), edge, hRange, whole, subsample: thinned === null ? null : choiceOf(thinned) };
}
