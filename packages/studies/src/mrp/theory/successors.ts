import type { Process } from "../process.ts";
import { componentOf } from "./first-visits.ts";

/**
 * Each state's law of the next state, laid out as in a Process; transitions that differ only in their rewards are one.
 * The end has a row too, and leads to itself. Within a component, states are numbered again by their distance from the
 * start, so that few transitions lead backwards.
 */
interface Successors extends Pick<Process, "first" | "to" | "p"> {
  /** The new number of each state. The end keeps its own. */
  readonly place: Int32Array;
}

const known = new WeakMap<Process, Successors>();

function forwardOrder(process: Process): Int32Array {
  const { size, first, to, components, startStates } = process;
  const order = new Int32Array(size);
  const free = components.slice();
  const reached = new Set(startStates);
  for (const s of reached) {
    order[free[componentOf(process, s)]++] = s;
    for (let t = first[s]; t < first[s + 1]; t++) if (to[t] < size) reached.add(to[t]);
  }
  return order;
}

function merge(process: Process): Successors {
  const { size } = process;
  const order = forwardOrder(process);
  const place = new Int32Array(size + 1).fill(size);
  for (const [i, s] of order.entries()) place[s] = i;
  const first = new Int32Array(size + 2);
  const to = new Int32Array(process.to.length + 1);
  const p = new Float64Array(to.length);
  const entryOf = new Int32Array(size + 1).fill(-1);
  let count = 0;
  for (const [i, s] of order.entries()) {
    for (let t = process.first[s]; t < process.first[s + 1]; t++) {
      const x = place[process.to[t]];
      if (entryOf[x] < first[i]) entryOf[x] = count++;
      to[entryOf[x]] = x;
      p[entryOf[x]] += process.p[t];
    }
    first[i + 1] = count;
  }
  to[count] = size;
  p[count] = 1;
  first[size + 1] = count + 1;
  return { first, to, p, place };
}

export function successorsOf(process: Process): Successors {
  const successors = known.get(process) ?? merge(process);
  known.set(process, successors);
  return successors;
}
