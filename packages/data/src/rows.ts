import Papa from "papaparse";
import { type CsvLimits, overCsvLimit } from "./limits.ts";
import { refusal } from "./refusal.ts";

/** Drops the spaces before a field's opening quotation mark, after which the parser would take it for text. */
function unpadded(rows: string, delimiter: string): string {
  if (!rows.includes(' "')) return rows;
  return rows.replace(new RegExp(`(^|[\\n${delimiter}]) *("[^"]*(?:""[^"]*)*"?)`, "g"), "$1$2");
}

export function firstRow(text: string, delimiter: string): string[] {
  const parser = new Papa.Parser({ delimiter, newline: "\n", preview: 1, fastMode: false });
  const opening = text.replace(/^[^\n]*/, (line) => unpadded(line, delimiter));
  return parser.parse(opening, 0, false).data[0] ?? [];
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
  limits: CsvLimits,
  onRow: (fields: string[], line: number) => void,
): (piece: string, isLast: boolean) => void {
  const { file, delimiter } = start;
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
  let line = start.line;
  let unfinished = "";
  return (piece, isLast) => {
    const text = unpadded(unfinished + piece, delimiter);
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, !isLast);
    const hasQuotes = text.includes('"');
    const misquoted = errors[0]?.row;
    for (let row = 0; row < data.length; row++) {
      if (row === misquoted) {
        const message = "A quotation mark opens a field here, but none closes it at the field's end.";
        throw refusal("invalid_csv", { file, line }, message, 'Close it, and write a mark inside a field twice ("").');
      }
      if (line > limits.csvLines) throw overCsvLimit("csvLines", limits, { file });
      onRow(data[row], line);
      line += hasQuotes ? linesIn(data[row]) : 1;
    }
    unfinished = text.slice(meta.cursor);
    if (unfinished.length > limits.csvRowCharacters) throw overCsvLimit("csvRowCharacters", limits, { file, line });
  };
}
