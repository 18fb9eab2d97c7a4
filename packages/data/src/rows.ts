import Papa from "papaparse";
import { LONGEST_ROW, MOST_LINES, rowTooLong, tooManyLines } from "./limits.ts";
import { refusal } from "./refusal.ts";

export function firstRow(text: string, delimiter: string): string[] {
  const { data } = new Papa.Parser({ delimiter, newline: "\n", preview: 1, fastMode: false }).parse(text, 0, false);
  return data[0] ?? [];
}

/** Drops padding, and the quotation marks that the parser keeps when padding comes before them. */
export function unpadded(field: string): string {
  const text = field.trim();
  if (text === field || field[0] === '"' || !/^".*"$/.test(text)) return text;
  return text.slice(1, -1).replaceAll('""', '"').trim();
}

export function isBlank(fields: readonly string[]): boolean {
  return fields.every((field) => field.trim() === "");
}

function linesIn(fields: readonly string[]): number {
  let lines = 1;
  for (const field of fields) for (let at = field.indexOf("\n"); at >= 0; at = field.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** Splits pieces of text into rows, each with the line on which it starts. */
export function rowSplitter(
  start: { readonly file: string; readonly line: number; readonly delimiter: string },
  onRow: (fields: string[], line: number) => void,
): (piece: string, isLast: boolean) => void {
  const { file, delimiter } = start;
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
  let line = start.line;
  let unfinished = "";
  return (piece, isLast) => {
    const text = unfinished + piece;
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, !isLast);
    const hasQuotes = text.includes('"');
    const misquoted = errors[0]?.row;
    for (let row = 0; row < data.length; row++) {
      if (row === misquoted) {
        const message = "A quotation mark opens a field here, but none closes it at the field's end.";
        throw refusal("invalid_csv", { file, line }, message, 'Close it, and write a mark inside a field twice ("").');
      }
      if (line > MOST_LINES) throw tooManyLines(file);
      onRow(data[row], line);
      line += hasQuotes ? linesIn(data[row]) : 1;
    }
    unfinished = text.slice(meta.cursor);
    if (unfinished.length > LONGEST_ROW) throw rowTooLong({ file, line });
  };
}
