import { inReadingOrder } from "../model/compile.ts";

/** Logged trajectories. Trajectory i is the rows `first[i]` to `first[i + 1] - 1`, in the order of its steps. */
export interface Log {
  readonly first: Int32Array;
  /** Of each row, a place in `names`. Every name is used. */
  readonly state: Int32Array;
  /** Earned on leaving the state. NaN, on a last row only, marks a truncated trajectory. */
  readonly reward: Float64Array;
  readonly names: readonly string[];
}

/**
 * Renames states all at once, merging those that get one name. The result numbers its states in reading order, so no
 * sum depends on which of them a file mentions first.
 */
export function relabel(log: Log, labels: ReadonlyMap<string, string> = new Map()): Log {
  const renamed = log.names.map((name) => labels.get(name) ?? name);
  const names = inReadingOrder([...new Set(renamed)].sort());
  const placeOf = new Map(names.map((name, s) => [name, s]));
  const places = renamed.map((name) => placeOf.get(name) as number);
  return { ...log, names, state: log.state.map((s) => places[s]) };
}

/** Tags each state with its trajectory's first, as in `checkout (from A)`. That first state keeps its name. */
export function rememberStart(log: Log, checkStates: (count: number) => void): Log {
  const { first } = log;
  const taken = new Set(Array.from(first.subarray(0, -1), (row) => log.names[log.state[row]]));
  const names: string[] = [];
  const places = new Map<number, number>();

  function add(s: number, start: number): number {
    checkStates(names.length + 1);
    let name = log.names[s];
    if (s !== start) {
      name += ` (from ${log.names[start]})`;
      while (taken.has(name)) name += "'";
      taken.add(name);
    }
    places.set(start * log.names.length + s, names.length);
    return names.push(name) - 1;
  }

  const state = new Int32Array(log.state.length);
  for (let i = 0; i + 1 < first.length; i++) {
    const start = log.state[first[i]];
    for (let row = first[i]; row < first[i + 1]; row++) {
      state[row] = places.get(start * log.names.length + log.state[row]) ?? add(log.state[row], start);
    }
  }
  return relabel({ ...log, names, state });
}
