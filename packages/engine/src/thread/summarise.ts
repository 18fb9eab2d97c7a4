import type { Failure } from "@hstar/client";
import type { Packed, RowUpdates, Spans } from "@hstar/store";
import { encodeColumns, NOT_STORED } from "@hstar/store/encoding";
import type { Estimates } from "@hstar/study";
import { type CellRow, resolveCell, resultRows } from "@hstar/sweep";
import { Clock } from "./clock.ts";
import { failureOf, type OpenSweep } from "./designs.ts";

export interface SummariseInput {
  /** The ordinals wanted, from `from` up to but not including `to`. */
  readonly from: number;
  readonly to: number;
  /** The series of those rows and of their baselines. */
  readonly spans: Spans;
  readonly packed: Packed;
  readonly failedCells: ReadonlySet<number>;
}

export interface Summarised {
  readonly rows: RowUpdates;
  readonly failures: readonly Failure[];
  /** The first ordinal not reached; short of `to`, it starts a cell. */
  readonly next: number;
}

function unpack({ ordinals, counts }: Spans, { values, outcomes }: Packed): Map<number, Estimates> {
  const series = new Map<number, Estimates>();
  let at = 0;
  for (const [i, ordinal] of ordinals.entries()) {
    const end = at + counts[i];
    series.set(ordinal, { values: values.subarray(at, end), outcomes: outcomes.subarray(at, end) });
    at = end;
  }
  return series;
}

export function summarise({ design, study, limits }: OpenSweep, input: SummariseInput): Summarised {
  const { from, to, failedCells } = input;
  const clock = new Clock();
  const series = unpack(input.spans, input.packed);
  const seriesOf = ({ ordinal }: CellRow): Estimates | null => {
    const found = series.get(ordinal) ?? null;
    if (found?.outcomes.includes(NOT_STORED)) throw new Error("Some estimates are missing from the database.");
    return found;
  };

  const rows = { ordinals: [] as number[], columns: [] as string[] };
  const failures: Failure[] = [];
  for (let index = Math.floor(from / design.rowsPerCell); index * design.rowsPerCell < to; index++) {
    if (rows.ordinals.length > 0 && clock.isOverdue) return { rows, failures, next: index * design.rowsPerCell };
    if (failedCells.has(index)) continue;
    try {
      const cell = resolveCell(design, study, index, limits);
      if (!cell) continue;
      const wanted = cell.rows.filter(({ status, ordinal }) => status === "ok" && from <= ordinal && ordinal < to);
      for (const [position, columns] of resultRows(design, study, cell, wanted, seriesOf).entries()) {
        rows.ordinals.push(wanted[position].ordinal);
        rows.columns.push(encodeColumns(columns));
      }
    } catch (error) {
      failures.push(failureOf(design, index, null, error));
    }
  }
  return { rows, failures, next: to };
}
