import type { Row, Table } from "@hstar/client";
import { byStudy } from "./across.ts";
import type { Format } from "./formats.ts";
import { latexOf } from "./latex/table.ts";
import { formatCsv, formatJson } from "./machine.ts";
import { markdownOf } from "./markdown.ts";
import { formatParquet } from "./parquet.ts";
import { type Presentation, present, type Subject } from "./present.ts";
import { layOut } from "./terminal.ts";
import { printable, wrap } from "./text.ts";

export interface View extends Subject {
  /** The terminal's, in columns. The default is 80. */
  readonly width?: number;
  /** For a table that is no sweep's: what a reader sees of these rows, in one part or several. */
  readonly show?: (rows: readonly Row[]) => readonly Presentation[];
}

/** A longer table is shown in blocks, each with its own heading and widths, so that memory is bounded. */
const BLOCK_ROWS = 1000;
const NO_ROWS = "No rows.\n";
const NO_BREAK_SPACE = "\u00a0";

/** The table in pieces, reading its pages only as the pieces are taken. */
export function formatTable(format: Format, table: Table, view: View): AsyncIterable<string | Uint8Array> {
  switch (format) {
    case "json":
      return formatJson(table);
    case "csv":
      return formatCsv(table);
    case "parquet":
      return formatParquet(table);
    case "markdown":
      return formatForReading(table, view, markdownOf, NO_ROWS);
    case "latex":
      return formatForReading(table, view, latexOf, NO_ROWS);
    case "table":
      return formatForReading(table, view, (presentation) => terminalTextOf(presentation, view.width ?? 80), "");
  }
}

async function* formatForReading(
  table: Table,
  subject: View,
  write: (presentation: Presentation) => string,
  ifEmpty: string,
): AsyncGenerator<string> {
  let separator = "";
  for await (const block of blocksOf(table)) {
    const parts =
      subject.show?.(block) ??
      (subject.layout || subject.chosen ? [block] : byStudy(block)).map((rows) =>
        present(subject, table.columns, rows),
      );
    for (const part of parts) {
      yield separator + write(part);
      separator = "\n";
    }
  }
  if (!separator && ifEmpty) yield ifEmpty;
}

function terminalTextOf({ constants, columns }: Presentation, width: number): string {
  return `${[...heading(constants, width), ...layOut(columns, width)].join("\n")}\n`;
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
