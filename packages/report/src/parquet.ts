import type { Table } from "@hstar/client";
import { type Column, HstarError } from "@hstar/study";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { fieldWriter, type Value } from "./rows.ts";

type SchemaElement = ParquetWriter["schema"][number];

/** A row group is held whole and encoded without a pause, so this bounds both memory and the wait of other requests. */
const GROUP_VALUES = 250_000;

const ELEMENTS = {
  number: { type: "DOUBLE" },
  integer: { type: "INT64" },
  boolean: { type: "BOOLEAN" },
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  list: { converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 },
} as const;

const LIST_ITEMS: readonly SchemaElement[] = [
  { name: "list", repetition_type: "REPEATED", num_children: 1 },
  { name: "element", repetition_type: "OPTIONAL", ...ELEMENTS.number },
];

/** A piece for each row group, then the footer, without which no reader opens the file. */
export async function* formatParquet({ columns, pages }: Table): AsyncGenerator<Uint8Array> {
  const bytes = new ByteWriter();
  // A group's minimum and maximum leave out NaN, so a reader that filtered by them could lose those rows.
  const file = new ParquetWriter({ writer: bytes, schema: schemaOf(columns), statistics: false });
  const groupRows = Math.ceil(GROUP_VALUES / columns.length);
  const columnData = columns.map(({ name }) => ({ name, data: [] as unknown[] }));
  const fields = columns.map((column) => fieldWriter(column.name, (value) => physical(value, column)));
  let held = 0;

  const endGroup = (): Uint8Array => {
    file.write({ columnData, rowGroupSize: groupRows });
    for (const column of columnData) column.data = [];
    held = 0;
    return drain(bytes);
  };
  for await (const rows of pages) {
    for (const row of rows) {
      for (let c = 0; c < columns.length; c++) columnData[c].data.push(fields[c](row));
      if (++held === groupRows) yield endGroup();
    }
  }
  yield endGroup();
  if (file.num_rows === 0n) file.row_groups.push(emptyGroup(columns));
  file.finish();
  yield drain(bytes);
}

function schemaOf(columns: readonly Column[]): SchemaElement[] {
  return [
    { name: "schema", num_children: columns.length },
    ...columns.flatMap(({ name, type }): SchemaElement[] => [
      { name, repetition_type: "OPTIONAL", ...ELEMENTS[type] },
      ...(type === "list" ? LIST_ITEMS : []),
    ]),
  ];
}

/** The library mistypes an empty list of row groups, and Arrow's Rust reader then refuses the file. */
function emptyGroup(columns: readonly Column[]): ParquetWriter["row_groups"][number] {
  const chunks = columns.map(({ name, type }) => ({
    file_offset: 0n,
    meta_data: {
      type: ELEMENTS[type === "list" ? "number" : type].type,
      path_in_schema: type === "list" ? [name, ...LIST_ITEMS.map((item) => item.name)] : [name],
      encodings: ["PLAIN" as const],
      codec: "UNCOMPRESSED" as const,
      num_values: 0n,
      total_compressed_size: 0n,
      total_uncompressed_size: 0n,
      data_page_offset: 0n,
    },
  }));
  return { columns: chunks, num_rows: 0n, total_byte_size: 0n };
}

/** Takes what has been written. The writer goes on counting its offset in the file. */
function drain(bytes: ByteWriter): Uint8Array {
  const piece = bytes.getBytes().slice();
  bytes.index = 0;
  return piece;
}

function physical(value: Value, { name, type }: Column): unknown {
  if (value === null || typeof value === type) return value;
  // An axis may mix numbers with names.
  if (type === "text") return String(value);
  if (type === "integer" && Number.isSafeInteger(value)) return BigInt(value as number);
  if (type === "list" && Array.isArray(value)) return value;
  throw new HstarError({
    code: "mistyped_column",
    message: `The column ${name} is declared as ${type}, but holds ${value}.`,
    remedy: "Export it as CSV or JSON, or correct the column's type in its study.",
  });
}
