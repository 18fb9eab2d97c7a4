import type { Row, Table } from "@hstar/client";
import type { Format } from "./formats.ts";
import { formatCsv, formatJson } from "./machine.ts";
import { type Presentation, present, type Subject } from "./present.ts";
import { layOut } from "./terminal.ts";
import { printable, wrap } from "./text.ts";

export interface View extends Subject {
  /** The terminal's, in columns. The default is 80. */
  readonly width?: number;
}

/** A longer table is shown in blocks, each with its own heading and widths, so that memory is bounded. */
const BLOCK_ROWS = 1000;
const NO_BREAK_SPACE = "\u00a0";

/** The table in pieces, reading its pages only as the pieces are taken. */
export function formatTable(format: Format, table: Table, view: View): AsyncIterable<string | Uint8Array> {
  switch (format) {
    case "json":
      return formatJson(table);
    case "csv":
      return formatCsv(table);
    case "table":
      return formatForTerminal(table, view);
  }
}

async function* formatForTerminal(table: Table, view: View): AsyncGenerator<string> {
  const { width = 80 } = view;
  let separator = "";
  for await (const rows of blocksOf(table)) {
    const { constants, columns } = present(view, table.columns, rows);
    yield `${separator}${[...heading(constants, width), ...layOut(columns, width)].join("\n")}\n`;
    separator = "\n";
  }
}

function heading(constants: Presentation["constants"], width: number): string[] {
  if (constants.length === 0) return [];
  const pairs = constants.map(({ name, text }) => printable([name, "=", text].join(NO_BREAK_SPACE)));
  return [...wrap(pairs.join(", "), width).map((line) => line.replaceAll(NO_BREAK_SPACE, " ")), ""];
}

async function* blocksOf({ pages }: Table): AsyncGenerator<Row[]> {
  let block: Row[] = [];
  for await (const rows of pages) {
    for (const row of rows) {
      if (block.push(row) < BLOCK_ROWS) continue;
      yield block;
      block = [];
    }
  }
  if (block.length > 0) yield block;
}
