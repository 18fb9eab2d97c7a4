import { lstdCovariance } from "./covariance.ts";
import { visitProbability } from "./first-visits.ts";
import type { Moments } from "./moments.ts";
import type { Weighed } from "./weigh.ts";

/** C(s,x) = P(s)·N(s,x)/m(x): the share of the visits to each x that come at or after a first visit to s. */
export function couplingOf(moments: Moments, { states: [s], weights: [weight], eta }: Weighed): Float64Array {
  const P = visitProbability(moments, s);
  return eta.map((visits, x) => Math.min(1, (P * (visits / weight)) / moments.visits[x]));
}

/**
 * The inverse trajectory pooling coefficient of a target on one state: TD's variance over first-visit Monte Carlo's.
 * It is the mean of C(s,x), each x weighted by its share of the return's variance. Null if the return is certain.
 */
export function poolingOf(moments: Moments, target: Weighed): number | null {
  const [s, weight] = [target.states[0], target.weights[0]];
  const monteCarlo = (weight * weight * moments.returnVariance[s]) / visitProbability(moments, s);
  const pooling = lstdCovariance(moments, [target], 0)[0][0] / monteCarlo;
  return Number.isFinite(pooling) ? Math.min(1, pooling) : null;
}
