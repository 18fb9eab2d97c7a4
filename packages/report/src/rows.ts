import type { Row } from "@hstar/client";

export type Value = Row[string];

/** Null for a column that the row lacks, even one named `constructor`. */
export function valueIn(row: Row, name: string): Value {
  return Object.hasOwn(row, name) ? (row[name] ?? null) : null;
}

/** `valueIn` for one column of many rows, without the check that few names need. */
export function readerOf(name: string): (row: Row) => Value {
  return name in Object.prototype ? (row) => valueIn(row, name) : (row) => row[name] ?? null;
}

export function numberIn(row: Row, name: string): number | null {
  const value = valueIn(row, name);
  return typeof value === "number" ? value : null;
}

/** The row's status, unless it is `ok`. */
export function reasonOf(row: Row): string | null {
  return typeof row.status === "string" && row.status !== "ok" ? row.status : null;
}

/** The columns that count estimates which came out badly. */
export const TROUBLE = ["undefined", "diverged", "unstable"] as const;
