import type { Failure } from "@hstar/client";
import type { Packed, RowUpdates, Spans } from "@hstar/store";
import { encodeColumns, NOT_STORED } from "@hstar/store/encoding";
import type { Estimates } from "@hstar/study";
import { type CellRow, judgePrecision, resolveCell, resultRows } from "@hstar/sweep";
import { Clock } from "./clock.ts";
import { failureOf, type OpenSweep } from "./designs.ts";

interface SummariseInput {
  /** Of the rows wanted, in rising order. */
  readonly ordinals: readonly number[];
  /** The series of those rows and of their baselines. */
  readonly spans: Spans;
  readonly packed: Packed;
}

interface Summarised {
  readonly rows: RowUpdates;
  readonly failures: readonly Failure[];
  /** The cells with a row that needs more replications to meet `until: { relativeSe }`. */
  readonly imprecise: ReadonlySet<number>;
  /** The first cell that there was no time for, if any. */
  readonly next: number | null;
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
  const until = design.adaptive?.until;
  const asked = new Set(input.ordinals);
  const clock = new Clock();
  const series = unpack(input.spans, input.packed);
  const seriesOf = ({ ordinal }: CellRow): Estimates | null => {
    const found = series.get(ordinal) ?? null;
    if (found?.outcomes.includes(NOT_STORED)) throw new Error("Some estimates are missing from the database.");
    return found;
  };

  const rows = { ordinals: [] as number[], columns: [] as string[] };
  const failures: Failure[] = [];
  const imprecise = new Set<number>();
  for (const index of new Set(input.ordinals.map((ordinal) => Math.floor(ordinal / design.rowsPerCell)))) {
    if (rows.ordinals.length > 0 && clock.isOverdue) return { rows, failures, imprecise, next: index };
    try {
      const cell = resolveCell(design, study, index, limits);
      if (!cell) continue;
      const wanted = cell.rows.filter(({ status, ordinal }) => status === "ok" && asked.has(ordinal));
      for (const [position, columns] of resultRows(design, study, cell, wanted, seriesOf).entries()) {
        if (typeof until === "object") {
          columns.stopped = judgePrecision(columns, until.relativeSe, design.replications);
          if (columns.stopped === null) imprecise.add(index);
        }
        rows.ordinals.push(wanted[position].ordinal);
        rows.columns.push(encodeColumns(columns));
      }
    } catch (error) {
      failures.push(failureOf(design, index, null, error));
    }
  }
  return { rows, failures, imprecise, next: null };
}
