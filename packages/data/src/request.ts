import type { CsvLimits } from "./limits.ts";

/** A time is a number, or a time stamp given as seconds since 1970. */
export type ColumnKind = "text" | "number" | "time";

export interface RecordsRequest {
  /** How messages name the file. */
  readonly file: string;
  readonly limits: CsvLimits;
  readonly columns: Readonly<Record<string, ColumnKind>>;
  /** The file's names for those columns that it calls something else: `--map`. */
  readonly names?: Readonly<Record<string, string>>;
  /** Columns that the file may lack, unless `names` has them. They then read as "" or NaN. */
  readonly optional?: readonly string[];
  /** Number columns in which a value may be empty or, as R and SQL write that, NA, N/A, NaN or NULL. It reads as NaN. */
  readonly nullable?: readonly string[];
}

export interface Reading {
  /** Sentences on how the file was understood. */
  readonly notes: string[];
  /** The optional columns that the file lacks. */
  readonly absent: string[];
  /** The time columns that held time stamps. */
  readonly stamped: string[];
  /** The true value of a time of this column. Only a later row may have shown that 03/04/2026 is in March. */
  settle(column: string): (time: number) => number;
}
