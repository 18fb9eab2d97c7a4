// Who is visited, and in which order. Only the states of one component can follow each other both ways round.
import type { Process } from "../process.ts";
import { solverOf } from "../solve/solver.ts";
import type { Moments } from "./moments.ts";
import { rowOf } from "./weigh.ts";

/** Positions i and j in a list of states give N(states[i], states[j]). */
type Block = readonly Float64Array[];

export function componentOf({ components }: Process, s: number): number {
  let [low, high] = [0, components.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (components[middle] <= s) low = middle;
    else high = middle;
  }
  return low;
}

/** The states from `low` to `high` − 1, a component, as a process that ends on leaving them. */
function cutOut(process: Process, low: number, high: number): Process {
  const size = high - low;
  const [from, until] = [process.first[low], process.first[high]];
  return {
    ...process,
    size,
    first: process.first.slice(low, high + 1).map((t) => t - from),
    to: process.to.slice(from, until).map((x) => Math.min(x - low, size)),
    p: process.p.subarray(from, until),
    components: Int32Array.of(0, size),
  };
}

/** N between some states of one component, by a solve for each. A path between them never leaves the component. */
export function blockOf({ process, system }: Moments, states: readonly number[]): Block {
  const component = componentOf(process, states[0]);
  const [low, high] = process.components.subarray(component, component + 2);
  if (high - low === 1) {
    let leaving = 0;
    for (let t = process.first[low]; t < process.first[high]; t++) if (process.to[t] !== low) leaving += process.p[t];
    return [Float64Array.of(1 / leaving)];
  }
  const part = 2 * (high - low) > process.size ? process : cutOut(process, low, high);
  const [factored, offset] = part === process ? [system, 0] : [solverOf(part).factor(part.p), low];
  return states.map((s) => {
    const unit = new Float64Array(part.size);
    unit[s - offset] = 1;
    const row = factored.solveTransposed(unit);
    return Float64Array.from(states, (x) => row[x - offset]);
  });
}

/** P(s) = m(s)/N(s,s), the chance that a trajectory contains s. */
export function visitProbability(moments: Moments, s: number): number {
  return Math.min(1, moments.visits[s] / blockOf(moments, [s])[0][0]);
}

/**
 * The chances q(a,b) and q(b,a) that both states are visited, and that one first. `hab` is the chance of ever reaching
 * b from a. The second follows from the first, so that their errors cancel where the two states nearly always recur.
 */
export function visitOrders(Pa: number, Pb: number, hab: number, hba: number): [number, number] {
  const aFirst = (hab * (Pa - Pb * hba)) / (1 - hab * hba);
  return [aFirst, hba * (Pb - aFirst)];
}

/** The chance that a trajectory contains both of two different states. */
export function bothVisited(moments: Moments, a: number, b: number): number {
  const [[Naa, Nab], [Nba, Nbb]] = [a, b].map((s) => rowOf(moments, s).eta).map((row) => [row[a], row[b]]);
  const [aFirst, bFirst] = visitOrders(moments.visits[a] / Naa, moments.visits[b] / Nbb, Nab / Nbb, Nba / Naa);
  return aFirst + bFirst;
}

/** E[1/K | K ≥ 1] for K ~ Binomial(n, P). The terms are summed outwards from the mode, relative to it. */
export function meanInverseVisitors(n: number, P: number): number {
  const mean = n * P;
  // The series in 1/mean is exact to double precision here.
  if (mean > 1e8) return (1 + (1 - P) / mean) / mean;
  const mode = Math.min(n, Math.max(1, Math.floor(mean + P)));
  let [mass, inverse] = [1, 1 / mode];
  for (const step of [1, -1]) {
    let term = 1;
    for (let k = mode + step; k >= 1 && k <= n && term > 1e-20; k += step) {
      term *= step > 0 ? ((n - k + 1) * P) / (k * (1 - P)) : ((k + 1) * (1 - P)) / ((n - k) * P);
      mass += term;
      inverse += term / k;
    }
  }
  return inverse / mass;
}
