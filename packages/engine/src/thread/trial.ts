// Runs a study outside a sweep: to time it for a plan, and to compare it with itself for `hstar check`.

import type { Scalars } from "@hstar/study";
import { type Cell, cellLabels, resolveCell, resultRows, sampleCells } from "@hstar/sweep";
import { Clock } from "./clock.ts";
import type { OpenSweep } from "./designs.ts";
import { estimate } from "./estimate.ts";

const TIMED_CELLS = 32;
const TIMING_SECONDS = 1;
/** Slow cells may overrun their share, but after this no further one is started. */
const MOST_TIMING_SECONDS = 3;
const TIMED_ESTIMATES = 100_000;

const runnableRows = ({ rows }: Cell): Cell["rows"] => rows.filter(({ status }) => status === "ok");

/** Up to `most` cells that can run, spread over the sweep's `cells`. */
function runnableCells({ design, study, limits }: OpenSweep, cells: number, most: number): Cell[] {
  const among = (size: number): Cell[] =>
    Array.from(
      sampleCells(design, cells, Math.min(cells, size)),
      (i) => resolveCell(design, study, i, limits) as Cell,
    ).filter((cell) => runnableRows(cell).length > 0);
  const found = among(most);
  return found.length > 0 ? found : among(20_000).slice(0, most);
}

/** Doubles the count until the time is used. The last run counts, as the first ones also compile the code. */
function timeCell(sweep: OpenSweep, cell: Cell, seconds: number): number {
  const rows = runnableRows(cell);
  const clock = new Clock();
  for (let count = 1; ; count *= 2) {
    const before = clock.seconds;
    estimate(sweep, cell, rows, count - 1, count);
    const after = clock.seconds;
    if (2 * after > seconds || count * rows.length > TIMED_ESTIMATES) return (after - before) / count;
  }
}

/** The mean seconds of one replication, over a sample of the cells that can run. */
export function timeReplication(sweep: OpenSweep, { cells }: { cells: number }): number {
  const left = runnableCells(sweep, cells, TIMED_CELLS);
  const share = TIMING_SECONDS / left.length;
  const clock = new Clock();
  const times: number[] = [];
  // From both ends in turn, since cost tends to grow along a grid.
  while (left.length > 0 && clock.seconds < MOST_TIMING_SECONDS) {
    times.push(timeCell(sweep, (times.length % 2 === 0 ? left.shift() : left.pop()) as Cell, share));
  }
  return times.reduce((sum, time) => sum + time, 0) / Math.max(1, times.length);
}

export interface TrialInput {
  readonly cells: number;
  readonly seed: number;
  readonly count: number;
  /** `split` asks for the later replications first, and `alone` for a variant at a time; both take the cells backwards. */
  readonly manner: "whole" | "split" | "alone";
}

export interface TrialRow {
  readonly parameters: Scalars;
  readonly estimator: string;
  readonly estimates: readonly number[];
  /** The truth and theory, as text. */
  readonly theory: string;
}

const TRIED_CELLS = 3;

function tryCell(sweep: OpenSweep, cell: Cell, { count, manner }: TrialInput): TrialRow[] {
  const { design, study } = sweep;
  const rows = runnableRows(cell);
  const run = (some: Cell["rows"], from: number, to: number): number[][] =>
    estimate(sweep, cell, some, from, to - from).map(({ values }) => [...values]);
  const split = (): number[][] => {
    const later = run(rows, count / 2, count);
    return run(rows, 0, count / 2).map((earlier, i) => [...earlier, ...later[i]]);
  };
  const alone = (): number[][] =>
    [...new Set(rows.map(({ variant }) => variant))].flatMap((variant) =>
      run(
        rows.filter((row) => row.variant === variant),
        0,
        count,
      ),
    );
  const estimates = manner === "split" ? split() : manner === "alone" ? alone() : run(rows, 0, count);
  const theory = resultRows(design, study, cell, rows, () => null);
  return rows.map(({ variant }, i) => ({
    parameters: cellLabels(design, cell.index),
    estimator: design.variants[variant].estimator,
    estimates: estimates[i],
    theory: JSON.stringify({ ...theory[i], seed: null }),
  }));
}

/** The first `count` replications, an even number, of a few cells. The rows come in one order whatever the manner. */
export function trial(open: OpenSweep, input: TrialInput): TrialRow[] {
  const sweep = { ...open, design: { ...open.design, seed: input.seed } };
  const cells = runnableCells(sweep, input.cells, TRIED_CELLS);
  const inOrder = <Item>(items: Item[]): Item[] => (input.manner === "whole" ? items : items.toReversed());
  return inOrder(inOrder(cells).map((cell) => tryCell(sweep, cell, input))).flat();
}
