// What is estimated trajectory by trajectory, and so holds without the Markov property.
import { type Moments, ROUNDING } from "../theory/moments.ts";
import { type Fit, Tally } from "./fit.ts";
import type { Log } from "./log.ts";

/** An entry for each different state of each trajectory; those of trajectory i are `first[i]` to `first[i + 1] - 1`. */
export interface Visits {
  readonly first: Int32Array;
  /** Numbered as in the log. */
  readonly state: Int32Array;
  /** The return from the first visit; NaN in a truncated trajectory. */
  readonly firstReturn: Float64Array;
  /** Σ δ/c(state) over the trajectory's departures from the state, where δ = reward + TD(next) − TD(state). */
  readonly residual: Float64Array;
  /** For each state, the tally of `firstReturn`: its visitors K, and first-visit Monte Carlo. */
  readonly returns: readonly Tally[];
}

export function visitsOf(log: Log, { place, departures, trajectories }: Fit, { value, gross }: Moments): Visits {
  const first = new Int32Array(trajectories + 1);
  const state = new Int32Array(log.state.length);
  const firstReturn = new Float64Array(state.length);
  const residual = new Float64Array(state.length);
  const returns = log.names.map(() => new Tally());
  const entryOf = new Int32Array(log.names.length).fill(-1);
  let entries = 0;
  for (let i = 0; i < trajectories; i++) {
    let total = 0;
    let next = 0;
    for (let row = log.first[i + 1] - 1; row >= log.first[i]; row--) {
      const s = log.state[row];
      if (entryOf[s] < first[i]) entryOf[s] = entries++;
      total += log.reward[row];
      state[entryOf[s]] = s;
      firstReturn[entryOf[s]] = total;
      const x = place[s];
      if (x < 0) continue;
      const delta = log.reward[row] + next - value[x];
      // The NaN of a row with no departure fails this test too.
      if (Math.abs(delta) > ROUNDING * gross[x]) residual[entryOf[s]] += delta / departures[x];
      next = value[x];
    }
    first[i + 1] = entries;
    for (let e = first[i]; e < entries; e++) returns[state[e]].add(firstReturn[e]);
  }
  return { first, state, firstReturn, residual, returns };
}

/** √Σ gᵢ² for a over b, where gᵢ sums ±(first-visit return − MC(s))/K(s) over those of the two in trajectory i. */
export function differenceError({ first, state, firstReturn, returns }: Visits, a: number, b: number): number {
  let sum = 0;
  for (let i = 0; i + 1 < first.length; i++) {
    let g = 0;
    for (let e = first[i]; e < first[i + 1]; e++) {
      const s = state[e];
      if (s === a || s === b) g += ((s === a ? 1 : -1) * (firstReturn[e] - returns[s].mean)) / returns[s].count;
    }
    sum += g * g;
  }
  return Math.sqrt(sum);
}

/** How many targets share one pass over the entries, which costs little more than a pass for one. */
export const LANES = 4;

/** √Σ fᵢ², where fᵢ = Σ η(state)·residual over trajectory i, for each of up to `LANES` targets' η. */
export function robustErrors(visits: Visits, { place }: Fit, etas: readonly Float64Array[]): number[] {
  const { first, state, residual } = visits;
  const eta = new Float64Array(LANES * place.length);
  for (const [lane, one] of etas.entries()) {
    for (let s = 0; s < place.length; s++) if (place[s] >= 0) eta[LANES * s + lane] = one[place[s]];
  }
  const sums = new Float64Array(LANES);
  for (let i = 1, e = 0; i < first.length; i++) {
    let f0 = 0;
    let f1 = 0;
    let f2 = 0;
    let f3 = 0;
    for (const end = first[i]; e < end; e++) {
      const at = LANES * state[e];
      const w = residual[e];
      f0 += eta[at] * w;
      f1 += eta[at + 1] * w;
      f2 += eta[at + 2] * w;
      f3 += eta[at + 3] * w;
    }
    sums[0] += f0 * f0;
    sums[1] += f1 * f1;
    sums[2] += f2 * f2;
    sums[3] += f3 * f3;
  }
  return etas.map((_, lane) => Math.sqrt(sums[lane]));
}
