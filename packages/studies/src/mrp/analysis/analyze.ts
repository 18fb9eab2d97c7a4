import { solverOf } from "../solve/solver.ts";
import { trajectoriesNeeded } from "../theory/decisions.ts";
import { truthOf, type Weighed, weigh } from "../theory/weigh.ts";
import { type Evidence, evidenceOf, jointCheck, mcCovariance, tdCovariance } from "./evidence.ts";
import type { Fit } from "./fit.ts";
import type { Log } from "./log.ts";
import { type MarkovCheck, markovCheck } from "./markov-check.ts";
import { differenceError, LANES, robustErrors } from "./visits.ts";

/** One state for its value, or two for the advantage of the first. States are numbered as in the log. */
type Target = readonly [number] | readonly [number, number];

interface AnalysisRequest {
  readonly comparisons: readonly (readonly [number, number])[];
  /** The difference that the next experiment should get the sign of. */
  readonly gap?: number;
  readonly mostTransitions: number;
}

const NOTHING = {
  td: null,
  tdSe: null,
  tdRobustSe: null,
  mc: null,
  mcSe: null,
  pooling: null,
  markovP: null,
  detectableBias: null,
  /** TD's variance over Monte Carlo's in the fitted process: for a state, its pooling coefficient. */
  varianceRatio: null,
};
type Measures = Record<keyof typeof NOTHING, number | null>;
type Derived = Record<`${"td" | "mc"}${"Needed" | "Low" | "High"}`, number | null>;

export type Finding = Readonly<
  Measures &
    Derived & {
      target: string;
      states: readonly string[];
      /** Of an advantage, those of its rarer state. */
      visitors: number;
    }
>;

export interface Analysis {
  readonly fit: Fit;
  readonly values: readonly Finding[];
  readonly advantages: readonly Finding[];
  /** The Markov check of the most visited states that have one, together. */
  readonly check: (MarkovCheck & { readonly states: number }) | null;
}

/** With fewer, an estimate is too far from normal for its interval, or for the joint check. */
export const FEW_VISITORS = 30;
const MOST_CHECKED = 20;
/** Each state's errors take a solve and a pass over the log. This many get them, or what fits in the estimated time. */
const MOST_SOLVED = { states: 2000, seconds: 20 };
/** The errors of a state with few visitors are unreliable, so less time goes to them. */
const SECONDS_WITH_FEW_VISITORS = 4;
const SECONDS_PER_ENTRY = 1e-9;
/** In standard errors: half a 95% interval, and the bias that a test at 5% finds with a power of 80%. */
const [HALF_INTERVAL, DETECTABLE] = [1.96, 2.8];
const WRONG_DECISIONS = 0.05;

function monteCarlo({ fit, visits }: Evidence, [a, b]: Target): Partial<Measures> {
  if (fit.truncated > 0) return {};
  const { mean, squares, count } = visits.returns[a];
  if (b === undefined) return { mc: mean, mcSe: Math.sqrt(squares) / count };
  return { mc: mean - visits.returns[b].mean, mcSe: differenceError(visits, a, b) };
}

/** What takes a solve. */
function modelMeasures(evidence: Evidence, target: Weighed, { td, mc }: Measures): Partial<Measures> {
  const tdVariance = tdCovariance(evidence, [target]);
  const tdSe = Math.sqrt(tdVariance[0][0]);
  const mcVariance = mc === null ? null : mcCovariance(evidence, [target]);
  if (td === null || mc === null || mcVariance === null || mcVariance[0][0] === 0) return { tdSe };
  const check = markovCheck([mc - td], mcVariance, tdVariance);
  const varianceRatio = Math.min(1, tdVariance[0][0] / mcVariance[0][0]);
  return {
    tdSe,
    varianceRatio,
    pooling: target.states.length === 1 ? varianceRatio : null,
    markovP: check?.pValue ?? null,
    detectableBias: check && DETECTABLE * Math.sqrt(mcVariance[0][0] - tdVariance[0][0]),
  };
}

function measure(evidence: Evidence, targets: readonly Target[], isSolved: (target: Target) => boolean): Measures[] {
  const { fit, moments, visits } = evidence;
  const all = targets.map((target): Measures => {
    const td = target.length === 1 && fit.place[target[0]] >= 0 ? moments.value[fit.place[target[0]]] : null;
    return { ...NOTHING, td, ...monteCarlo(evidence, target) };
  });
  const solved = [...targets.keys()].filter((t) => targets[t].every((s) => fit.place[s] >= 0) && isSolved(targets[t]));
  for (let from = 0; from < solved.length; from += LANES) {
    const batch = solved.slice(from, from + LANES);
    const weighed = batch.map((t) =>
      weigh(moments, { states: targets[t].map((s) => fit.place[s]), weights: [1, -1].slice(0, targets[t].length) }),
    );
    const etas = weighed.map(({ eta }) => eta);
    for (const [lane, tdRobustSe] of robustErrors(visits, fit, etas).entries()) {
      const measures = all[batch[lane]];
      measures.td ??= truthOf(moments, weighed[lane]);
      Object.assign(measures, modelMeasures(evidence, weighed[lane], measures), { tdRobustSe });
    }
  }
  return all;
}

function derive({ td, tdSe, mc, mcSe }: Measures, trajectories: number, gap: number | undefined): Derived {
  const end = (estimate: number | null, se: number | null, side: number): number | null =>
    estimate === null || se === null ? null : estimate + side * HALF_INTERVAL * se;
  const needed = (se: number | null): number | null =>
    se === null || gap === undefined ? null : trajectoriesNeeded(gap, trajectories * se * se, WRONG_DECISIONS);
  return {
    tdNeeded: needed(tdSe),
    mcNeeded: needed(mcSe),
    tdLow: end(td, tdSe, -1),
    tdHigh: end(td, tdSe, 1),
    mcLow: end(mc, mcSe, -1),
    mcHigh: end(mc, mcSe, 1),
  };
}

export function analyzeLog(log: Log, { comparisons, gap, mostTransitions }: AnalysisRequest): Analysis {
  const evidence = evidenceOf(log, mostTransitions);
  const { names, fit, visits } = evidence;
  const visitorsOf = (s: number): number => visits.returns[s].count;
  const byVisitors = [...names.keys()].filter((s) => fit.place[s] >= 0).sort((a, b) => visitorsOf(b) - visitorsOf(a));
  const seconds = solverOf(fit.process).solveSeconds + SECONDS_PER_ENTRY * visits.first[fit.trajectories];
  const affordable = byVisitors
    .slice(0, MOST_SOLVED.states)
    .filter(
      (s, rank) => rank * seconds < (visitorsOf(s) < FEW_VISITORS ? SECONDS_WITH_FEW_VISITORS : MOST_SOLVED.seconds),
    );
  const solved = new Set([...affordable, ...comparisons.flat()]);

  const targets = [...names.map((_, s): Target => [s]), ...comparisons];
  const findings = measure(evidence, targets, ([s]) => solved.has(s)).map((measures, t): Finding => {
    const states = targets[t].map((s) => names[s]);
    const visitors = Math.min(...targets[t].map(visitorsOf));
    return { target: states.join(" - "), states, visitors, ...measures, ...derive(measures, fit.trajectories, gap) };
  });

  const testable = affordable.filter((s) => findings[s].markovP !== null && visitorsOf(s) >= FEW_VISITORS);
  const checked = testable.slice(0, MOST_CHECKED);
  const check = jointCheck(evidence, checked);
  return {
    fit,
    values: findings.slice(0, names.length),
    advantages: findings.slice(names.length),
    check: check && { ...check, states: checked.length },
  };
}
