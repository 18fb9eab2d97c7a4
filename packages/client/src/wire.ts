import type { Column, Scalar } from "@hstar/study";
import type { Row } from "./types.ts";

const NON_FINITE = new Set<unknown>(["NaN", "Infinity", "-Infinity"]);

function encodeScalar(value: Scalar): Scalar {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** Spells non-finite numbers as strings, since JSON would turn them into null. */
export function encodeRow(row: Row): Row {
  const encoded = { ...row };
  for (const [name, value] of Object.entries(row)) {
    encoded[name] = typeof value === "object" && value !== null ? value.map(encodeScalar) : encodeScalar(value);
  }
  return encoded;
}

/** Undoes `encodeRow` in number columns only: a target named "Infinity" stays text. */
export function decodeRow(row: Row, columns: readonly Column[]): Row {
  let decoded = row;
  for (const { name, type } of columns) {
    if (type === "number" && NON_FINITE.has(row[name])) decoded = { ...decoded, [name]: Number(row[name]) };
  }
  return decoded;
}
