import type { Process } from "../process.ts";
import { successorsOf } from "./successors.ts";
import { leastTransportCost } from "./transport.ts";

/** The most paths from each of the two states, and the most states on those paths in all. */
const MOST_PATHS = 256;
const MOST_STATES_ON_PATHS = 400_000;

interface Path {
  /** From time 0 to the end, both included. */
  readonly states: readonly number[];
  readonly chance: number;
}

/** Every path from a state; null if they are too many, as they are through any cycle. */
function pathsFrom(process: Process, start: number): Path[] | null {
  const { first, to, p, place } = successorsOf(process);
  const paths: Path[] = [];
  const walk: number[] = [];
  const open = [{ state: place[start], time: 0, chance: 1 }];
  let listed = 0;
  for (let step = open.pop(); step; step = open.pop()) {
    const { state, time, chance } = step;
    walk[time] = state;
    if (state === process.size) {
      paths.push({ states: walk.slice(0, time + 1), chance });
      listed += time + 1;
      continue;
    }
    for (let t = first[state]; t < first[state + 1]; t++) {
      if (to[t] <= state) return null;
      open.push({ state: to[t], time: time + 1, chance: chance * p[t] });
    }
    if (paths.length + open.length > MOST_PATHS || listed > MOST_STATES_ON_PATHS) return null;
  }
  return listed > MOST_STATES_ON_PATHS ? null : paths;
}

/**
 * H, the least expected time until some state, the end included, lies on both the path so far from a and that from b,
 * over all joint laws of the two whole paths. That is a transport problem between paths. Null past the bounds above.
 */
export function crossingTime(process: Process, a: number, b: number): number | null {
  const fromA = pathsFrom(process, a);
  const fromB = fromA && pathsFrom(process, b);
  if (!fromA || !fromB) return null;
  const timeOnA = new Int32Array(process.size + 1).fill(-1);
  const cost = fromA.map((one) => {
    for (const [time, state] of one.states.entries()) timeOnA[state] = time;
    const row = Int32Array.from(fromB, ({ states }) => {
      // Without cycles both paths meet their shared states in the same order, so the first is the crossing.
      const time = states.findIndex((state) => timeOnA[state] >= 0);
      return Math.max(time, timeOnA[states[time]]);
    });
    for (const state of one.states) timeOnA[state] = -1;
    return row;
  });
  const chances = (paths: Path[]): number[] => paths.map(({ chance }) => chance);
  return leastTransportCost(chances(fromA), chances(fromB), cost);
}
