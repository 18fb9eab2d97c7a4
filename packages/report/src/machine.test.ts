import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { AWKWARD_NAMES, DOUBLES, render, tableOf, tableOfNames } from "./testing/tables.ts";

const FINITE = [0.30000000000000004, 5e-324, Number.MAX_VALUE, -8];
const estimates = tableOf([...FINITE, NaN, Infinity, -Infinity, null].map((estimate) => ({ id: 1, estimate })));

test("JSON keeps every bit, and keeps null apart from the non-finite numbers", async () => {
  const rows = JSON.parse(await render("json", estimates));
  expect(rows.map(({ estimate }) => estimate)).toEqual([...FINITE, "NaN", "Infinity", "-Infinity", null]);
});

test("CSV keeps every bit, and keeps null apart from the non-finite numbers", async () => {
  const fields = parse(await render("csv", estimates), { columns: true }).map(({ estimate }) => estimate);
  expect(fields.slice(0, 4).map(Number)).toEqual(FINITE);
  expect(fields.slice(4)).toEqual(["NaN", "Infinity", "-Infinity", ""]);
});

test("CSV disarms formulas in text alone, and writes lists as JSON", async () => {
  const table = tableOf([{ "=a": "=1+1", b: 'x,"y"\rz', c: -1, ties: [-1, 0.5] }]);
  expect(parse(await render("csv", table))).toEqual([
    ["'=a", "b", "c", "ties"],
    ["'=1+1", 'x,"y"\rz', "-1", "[-1,0.5]"],
  ]);
});

test("a column that a row lacks is null, whatever its name", async () => {
  const table = { columns: [{ name: "constructor", type: "text" }], pages: [[{}], [{}]] };
  expect(await render("json", table)).toBe('[\n{"constructor":null},\n{"constructor":null}\n]\n');
});

test("a table with no rows is still well formed", async () => {
  const table = { columns: estimates.columns, pages: [[]] };
  expect(await render("json", table)).toBe("[]\n");
  expect(await render("csv", table)).toBe("id,estimate\n");
});

test("any double comes back from CSV, even alone on its line", async () => {
  const text = await render("csv", tableOf(DOUBLES.map((x) => ({ x }))));
  const fields = parse(text, { columns: true }).map(({ x }) => (x === "" ? null : Number(x)));
  expect(fields).toEqual(DOUBLES);
  expect(text).not.toContain("\n\n");
});

test("awkward names come back from JSON, as keys and as values", async () => {
  const [full, empty] = JSON.parse(await render("json", tableOfNames()));
  expect(Object.entries(full)).toEqual(AWKWARD_NAMES.map((name) => [name, name]));
  expect(Object.entries(empty)).toEqual(AWKWARD_NAMES.map((name) => [name, null]));
});

test("no text in CSV starts a formula, and taking off the apostrophe gives the text back", async () => {
  const names = [...AWKWARD_NAMES, "'=1", "-Infinity", "@a", "+a", "\t=1", '"'];
  const [header, full, empty] = parse(await render("csv", tableOfNames(names)));
  expect(full).toEqual(header);
  for (const field of full) expect(field).not.toMatch(/^[=+\-@\t]/);
  expect(full.map((field) => field.replace(/^'(?='*[=+\-@\t])/, ""))).toEqual(names);
  expect(empty).toEqual(names.map(() => ""));
});
