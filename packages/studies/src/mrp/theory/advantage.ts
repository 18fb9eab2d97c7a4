import type { Process, Weighting } from "../process.ts";
import { crossingTime } from "./crossing.ts";
import { visitProbability } from "./first-visits.ts";
import { meetingTime } from "./meeting.ts";
import type { Moments } from "./moments.ts";
import type { Weighed } from "./weigh.ts";

/** The bounds are on the limit of n·Var(estimate). */
export type AdvantageTheory = Readonly<{
  /** D = ½·Σ|N(a,x) − N(b,x)|. */
  occupancyDistance: number;
  /** Under the greedy coupling. */
  meetingTime: number | null;
  crossingTime: number | null;
  /** 2·max σ²·D/min(P(a), P(b)). */
  tdUpperBound: number;
  /** min σ²·(L(a)/P(a) + L(b)/P(b)); null if one of the states can follow the other. */
  mcLowerBound: number | null;
}>;

/** Whether the target is a multiple of V(a) − V(b). */
export const isAdvantage = ({ weights }: Weighting): boolean => weights.length === 2 && weights[0] === -weights[1];

/** By the transitions and not by N, which can underflow. */
function reaches({ size, first, to }: Process, from: number, goal: number): boolean {
  const seen = new Uint8Array(size + 1).fill(1, size);
  const open = [from];
  for (const s of open) {
    for (let t = first[s]; t < first[s + 1]; t++) {
      if (to[t] === goal) return true;
      if (!seen[to[t]]) open.push(to[t]);
      seen[to[t]] = 1;
    }
  }
  return false;
}

export function advantageTheory(moments: Moments, { states, weights: [weight], eta }: Weighed): AdvantageTheory {
  const { process, stepVariance, horizon } = moments;
  const [a, b] = [Math.min(...states), Math.max(...states)];
  const [Pa, Pb] = [visitProbability(moments, a), visitProbability(moments, b)];
  const occupancyDistance = eta.reduce((sum, gap) => sum + Math.abs(gap / weight), 0) / 2;
  const least = weight * weight * stepVariance.reduce((x, y) => Math.min(x, y));
  const most = weight * weight * stepVariance.reduce((x, y) => Math.max(x, y));
  return {
    occupancyDistance,
    meetingTime: meetingTime(process, "greedy", a, b),
    crossingTime: crossingTime(process, a, b),
    tdUpperBound: (2 * most * occupancyDistance) / Math.min(Pa, Pb),
    // States are numbered so that b reaches a only within a component, where a reaches b too.
    mcLowerBound: reaches(process, a, b) ? null : (least * horizon[a]) / Pa + (least * horizon[b]) / Pb,
  };
}
