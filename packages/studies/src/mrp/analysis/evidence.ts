import { type Covariance, firstVisitCovariance, lstdCovariance } from "../theory/covariance.ts";
import { type Moments, momentsOf } from "../theory/moments.ts";
import { rowOf, type Weighed } from "../theory/weigh.ts";
import { type Fit, fit } from "./fit.ts";
import type { Log } from "./log.ts";
import { type MarkovCheck, markovCheck } from "./markov-check.ts";
import { type Visits, visitsOf } from "./visits.ts";

/** All that is taken from a log's rows. */
export interface Evidence {
  readonly names: readonly string[];
  readonly fit: Fit;
  /**
   * With the observed departures c for the visits per trajectory m. The theory's covariances are then those of this
   * log, and TD's holds for a truncated one too, where c is not n·m.
   */
  readonly moments: Moments;
  readonly visits: Visits;
}

export function evidenceOf(log: Log, mostTransitions: number): Evidence {
  const fitted = fit(log, mostTransitions);
  const moments = { ...momentsOf(fitted.process), visits: fitted.departures };
  return { names: log.names, fit: fitted, moments, visits: visitsOf(log, fitted, moments) };
}

export function tdCovariance({ moments }: Evidence, targets: readonly Weighed[]): Covariance {
  return lstdCovariance(moments, targets, 0);
}

/** Monte Carlo's in the fitted process of a complete log. Null past the theory's work bound. */
export function mcCovariance({ moments }: Evidence, targets: readonly Weighed[]): Covariance | null {
  const [{ states, eta }] = targets;
  if (targets.length > 1 || states.length > 1) return firstVisitCovariance(moments, targets);
  // v(s)/P(s). N(s,s) is in η already, which saves a solve for every state.
  const [s] = states;
  return [[(moments.returnVariance[s] * eta[s]) / moments.visits[s]]];
}

/** One test of several states of a complete log. */
export function jointCheck(evidence: Evidence, states: readonly number[]): MarkovCheck | null {
  const { fit, moments, visits } = evidence;
  const targets = states.map((s) => rowOf(moments, fit.place[s]));
  const gaps = states.map((s) => visits.returns[s].mean - moments.value[fit.place[s]]);
  const mc = targets.length > 0 ? mcCovariance(evidence, targets) : null;
  return mc && markovCheck(gaps, mc, tdCovariance(evidence, targets));
}
