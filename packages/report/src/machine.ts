import { encodeRow, type Table } from "@hstar/client";
import type { Column } from "@hstar/study";
import { stringify } from "csv-stringify/sync";
import { type Value, valueIn } from "./rows.ts";

/** An array of objects, one to a line. A table that breaks off lacks its closing bracket, so it does not parse. */
export async function* formatJson({ columns, pages }: Table): AsyncGenerator<string> {
  let opened = false;
  for await (const rows of pages) {
    if (rows.length === 0) continue;
    const objects = rows.map((row) => Object.fromEntries(columns.map(({ name }) => [name, valueIn(row, name)])));
    yield (opened ? ",\n" : "[\n") + objects.map((row) => JSON.stringify(encodeRow(row))).join(",\n");
    opened = true;
  }
  yield opened ? "\n]\n" : "[]\n";
}

export async function* formatCsv({ columns, pages }: Table): AsyncGenerator<string> {
  yield csvLines([columns.map(({ name }) => asText(name))]);
  for await (const rows of pages) {
    yield csvLines(rows.map((row) => columns.map((column) => csvField(valueIn(row, column.name), column))));
  }
}

function csvLines(records: string[][]): string {
  return stringify(records, { quoted_match: /\r/ });
}

function csvField(value: Value, { type }: Column): string {
  if (value === null) return "";
  if (typeof value === "object") return JSON.stringify(encodeRow({ value }).value);
  return typeof value === "string" && type !== "number" ? asText(value) : String(value);
}

/** Keeps a spreadsheet from reading text as a formula. The library's own option would also spoil -8 and -Infinity. */
function asText(text: string): string {
  return /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
}
