import { tableFromIPC } from "apache-arrow";
import { readParquet } from "parquet-wasm";
import { expect, test } from "vitest";
import { formatTable } from "./format-table.ts";
import { AWKWARD_NAMES, DOUBLES, renderBytes, tableOf, tableOfNames } from "./testing/tables.ts";

/** Through Apache Arrow's reader, which shares no code with the writer. */
const readBack = async (table) => tableFromIPC(readParquet(await renderBytes("parquet", table)).intoIPCStream());
const valuesOf = (table, name) => [...table.getChild(name)];
const columns = ["number", "integer", "text", "boolean", "list"].map((type) => ({ name: type, type }));
const TYPES = ["Float64", "Int64", "Utf8", "Bool", "List<Float64>"];
const typesOf = ({ schema }) => schema.fields.map(({ type }) => String(type));

test("every bit comes back, and null stays apart from the non-finite numbers", async () => {
  const repeated = DOUBLES.map((_, i) => DOUBLES[i % 9]);
  const read = await readBack(tableOf(DOUBLES.map((x, i) => ({ x, repeated: repeated[i] }))));
  expect(valuesOf(read, "x")).toEqual(DOUBLES);
  expect(valuesOf(read, "repeated")).toEqual(repeated);
});

test("each column keeps its type", async () => {
  const rows = [
    { number: 1, integer: Number.MAX_SAFE_INTEGER, text: "値", boolean: true, list: [0.5, 1 / 3] },
    { number: 2, integer: -1, text: 0.5, boolean: false, list: [] },
    {},
  ];
  const read = await readBack({ columns, pages: [rows] });
  expect(typesOf(read)).toEqual(TYPES);
  expect(valuesOf(read, "integer")).toEqual([9007199254740991n, -1n, null]);
  expect(valuesOf(read, "text")).toEqual(["値", "0.5", null]);
  expect(valuesOf(read, "boolean")).toEqual([true, false, null]);
  expect(valuesOf(read, "list").map((list) => list && [...list])).toEqual([[0.5, 1 / 3], [], null]);
});

test("a table with no rows is a file with its columns", async () => {
  const read = await readBack({ columns, pages: [] });
  expect([read.numRows, typesOf(read)]).toEqual([0, TYPES]);
});

test("awkward names come back, as columns and as values", async () => {
  const read = await readBack(tableOfNames());
  for (const name of AWKWARD_NAMES) expect(valuesOf(read, name)).toEqual([name, null]);
});

test("row groups leave as they fill, and make a file only with the footer", async () => {
  const wide = Array.from({ length: 100 }, (_, c) => ({ name: `c${c}`, type: "integer" }));
  let made = 0;
  function* pages() {
    while (made < 6000) yield Array.from({ length: 750 }, () => ({ c99: made++ }));
  }
  const chunks = [];
  for await (const chunk of formatTable("parquet", { columns: wide, pages: pages() }, {})) {
    if (chunks.push(chunk) === 1) expect(made).toBeLessThanOrEqual(3000);
  }
  const read = tableFromIPC(readParquet(Buffer.concat(chunks)).intoIPCStream());
  expect(valuesOf(read, "c99").map(Number)).toEqual(Array.from({ length: 6000 }, (_, i) => i));
  expect(() => readParquet(Buffer.concat(chunks.slice(0, -1)))).toThrow();
});

test("a fraction in an integer column is refused, not rounded", async () => {
  await expect(readBack({ columns, pages: [[{ integer: 1.5 }]] })).rejects.toThrow(
    /declared as integer, but holds 1.5/,
  );
});
