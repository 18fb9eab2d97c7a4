import { createHash } from "node:crypto";
import { HstarError } from "@hstar/study";

/** A stored row's place in an order. */
export interface Position {
  readonly sweep: number;
  readonly ordinal: number;
  /** Its values in the columns sorted by, as the database spells them. */
  readonly values: readonly (string | null)[];
}

/** Where a page starts: at a row and, in the replications table, at a replication of it. */
export interface Start extends Position {
  readonly replication: number;
}

export interface Cursor extends Start {
  /** Of the query and its sweeps. */
  readonly digest: string;
  /** Names one pass through the table. */
  readonly pass: string;
  /** The last sweep of the first page's scope, so that later ones do not change the columns. */
  readonly newest: number;
}

export function digestOf(query: unknown): string {
  return createHash("sha256").update(JSON.stringify(query)).digest("base64url").slice(0, 11);
}

export function badCursor(): HstarError {
  return new HstarError({
    code: "bad_cursor",
    message:
      "The `after` of this request is not the `next` of a page of this query, or a sweep has since been deleted.",
    remedy: "Pass `next` back unchanged, with the same `where` and `sort`, or leave `after` out for the first page.",
  });
}

export function writeCursor({ digest, pass, newest, sweep, ordinal, replication, values }: Cursor): string {
  const fields = [digest, pass, newest, sweep, ordinal, replication, ...values];
  return Buffer.from(JSON.stringify(fields)).toString("base64url");
}

export function readCursor(text: string): Cursor {
  let fields: unknown;
  try {
    fields = JSON.parse(Buffer.from(text, "base64url").toString());
  } catch {
    throw badCursor();
  }
  if (!Array.isArray(fields)) throw badCursor();
  const [digest, pass, newest, sweep, ordinal, replication, ...values] = fields;
  const isSound =
    typeof pass === "string" &&
    [newest, sweep, ordinal, replication].every(
      (count) => Number.isInteger(count) && count >= 0 && count < 0x7fffffff,
    ) &&
    values.every((value) => value === null || typeof value === "string");
  if (!isSound) throw badCursor();
  return { digest, pass, newest, sweep, ordinal, replication, values };
}
