import type { Process } from "../process.ts";
import { Factored } from "./factored.ts";
import { ITERATION_VECTORS } from "./iteration.ts";
import { patternOf } from "./pattern.ts";

export type { Factored };

/**
 * Solves (D − W)·x = b on one process. W(s, x) sums the weights of the transitions s → x, and D(s) is all the weight
 * out of s, endings included, plus leak(s). A state with D(s) = 0 gets x = 0. Every other state needs a route of
 * positive weights to the end, a leak or such a state.
 */
interface Solver {
  /**
   * Takes a weight of 0 or more for each transition. The result stays valid through later calls, until it is passed
   * as `into`, which overwrites it instead of allocating another.
   */
  factor(weights: Float64Array, leak?: Float64Array, into?: Factored): Factored;
  /** The estimated cost of one factorisation and one solve. */
  readonly seconds: number;
  /** The same without the arithmetic of elimination: at most the cost of each further solve. */
  readonly solveSeconds: number;
  readonly bytes: number;
}

/** CPU seconds, as measured on one core. */
const SECONDS = { state: 1e-8, transition: 6e-9, entry: 1e-8, update: 2e-9, iteratedEntry: 6e-7 };

const solvers = new WeakMap<Process, Solver>();

function analyse(process: Process): Solver {
  const pattern = patternOf(process);
  const { blocks, rows, columns, work } = pattern;
  const { size, to } = process;
  let seconds =
    size * SECONDS.state + to.length * SECONDS.transition + columns.length * SECONDS.entry + work * SECONDS.update;
  let bytes = 48 * size + 8 * to.length + 12 * columns.length;
  for (const { low, high, method } of blocks) {
    if (method !== "iteration") continue;
    seconds += (rows[high] - rows[low]) * SECONDS.iteratedEntry;
    bytes += 8 * (ITERATION_VECTORS + 1) * (high - low);
  }
  return {
    factor: (weights, leak, into = new Factored(process, pattern)) => into.refactor(weights, leak),
    seconds,
    solveSeconds: seconds - work * SECONDS.update,
    bytes,
  };
}

/** The order of elimination is worked out on the first call for a process, and kept. */
export function solverOf(process: Process): Solver {
  const solver = solvers.get(process) ?? analyse(process);
  solvers.set(process, solver);
  return solver;
}
