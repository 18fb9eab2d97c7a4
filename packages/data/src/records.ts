import { findHeader, type Header, locateColumns } from "./header.ts";
import { overCsvLimit } from "./limits.ts";
import { plainName } from "./names.ts";
import { FILL_IN, NumberReader } from "./numbers.ts";
import { BadValue, type Place, quoted, refusal } from "./refusal.ts";
import type { Reading, RecordsRequest } from "./request.ts";
import { isBlank, rowSplitter } from "./rows.ts";
import { textOf } from "./text.ts";
import { TimeReader } from "./times.ts";

type Value = string | number;

const NO_VALUE = /^(#?n\/a|nan?|null)?$/i;
const TOTAL = /^((grand )?totals?|sum):?$/i;

interface Column {
  readonly name: string;
  /** Among a row's fields; -1 if absent. */
  readonly index: number;
  /** None for text. */
  readonly reader: NumberReader | undefined;
  readonly isNullable: boolean;
}

/**
 * Streams a CSV file's records, with their values in the order of `request.columns`. They can be trusted only once
 * the promise resolves, since the last row may show that an earlier number was ambiguous.
 */
export async function readRecords(
  source: AsyncIterable<Uint8Array>,
  request: RecordsRequest,
  onRecord: (values: Value[], line: number) => void,
): Promise<Reading> {
  const { file, limits } = request;
  const pieces = textOf(source, request);
  try {
    let opening = "";
    while (opening.length <= limits.csvRowCharacters) {
      const next = await pieces.next();
      if (next.done) break;
      opening += next.value;
    }
    if (opening.length > limits.csvRowCharacters && !opening.includes("\n")) {
      throw overCsvLimit("csvRowCharacters", limits, { file, line: 1 });
    }
    const header = findHeader(opening, request);
    const records = new RecordReader(header, request);
    const split = rowSplitter({ ...header, file }, limits, (fields, line) => {
      const values = line > header.line && !isBlank(fields) && records.read(fields, line);
      if (values) onRecord(values, line);
    });
    split(opening.slice(header.offset), false);
    for await (const piece of pieces) split(piece, false);
    split("", true);
    return records.finish();
  } finally {
    await pieces.return();
  }
}

class RecordReader {
  private readonly header: Header;
  private readonly file: string;
  private readonly columns: readonly Column[];
  /** The number of fields in the first record. */
  private width: number | undefined;
  /** A row that is no record and is labelled as a total. It is let by only if it is the last. */
  private totals: { readonly line: number; readonly error: unknown } | undefined;

  constructor(header: Header, request: RecordsRequest) {
    const indexes = locateColumns(header, request);
    this.header = header;
    this.file = request.file;
    this.columns = Object.entries(request.columns).map(([name, kind], i) => ({
      name,
      index: indexes[i],
      reader: kind === "text" ? undefined : kind === "time" ? new TimeReader() : new NumberReader(),
      isNullable: request.nullable?.includes(name) === true,
    }));
  }

  read(fields: readonly string[], line: number): Value[] | undefined {
    if (this.totals) throw this.totals.error;
    const isFirst = this.width === undefined;
    this.width ??= fields.length;
    if (fields.length > this.header.titles.length) this.checkSurplus(fields, line);
    try {
      return this.columns.map((column) => this.valueOf(column, fields, line));
    } catch (error) {
      if (isFirst || !TOTAL.test(fields.find((field) => field.trim())?.trim() ?? "")) throw error;
      this.totals = { line, error };
      return undefined;
    }
  }

  finish(): Reading {
    const { file, columns, header } = this;
    if (this.width === undefined) {
      throw refusal("empty_file", { file }, "There is a header, but no rows below it.", "Give a file with data.");
    }
    const proven = new Set(columns.flatMap(({ reader }) => [...(reader?.proven ?? [])]));
    for (const { reader, index } of columns) {
      const found = reader?.ambiguity(proven, header.delimiter);
      if (found) throw refusal("ambiguous_value", this.at(found.line, index), found.fault.message, found.fault.remedy);
    }
    const namesOf = (chosen: readonly Column[]): string[] => chosen.map(({ name }) => name);
    return {
      notes: [
        ...(header.line > 1 ? [`The header is on line ${header.line}; what is above it was skipped.`] : []),
        ...(proven.has(",") ? ["Commas in numbers were read as decimal marks."] : []),
        ...columns.flatMap(({ reader }) => (reader instanceof TimeReader ? reader.notes : [])),
        ...(this.totals ? [`The totals on line ${this.totals.line} were skipped.`] : []),
      ],
      absent: namesOf(columns.filter(({ index }) => index < 0)),
      stamped: namesOf(columns.filter(({ reader }) => reader instanceof TimeReader && reader.isStamped)),
      settle(column) {
        const reader = columns.find(({ name }) => name === column)?.reader;
        return (time) => (reader instanceof TimeReader ? reader.settle(time) : time);
      },
    };
  }

  private valueOf({ index, reader, isNullable }: Column, fields: readonly string[], line: number): Value {
    if (index < 0) return reader ? Number.NaN : "";
    const text = plainName((fields[index] ?? "").trim());
    if (isNullable && NO_VALUE.test(text)) return Number.NaN;
    if (!text) throw refusal("invalid_value", this.at(line, index), "The value is missing.", FILL_IN);
    if (!reader) return text;
    try {
      return reader.read(text, line);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      if (text !== this.header.titles[index]) {
        throw refusal("invalid_value", this.at(line, index), error.message, error.remedy);
      }
      const remedy = "Remove it, and if files were joined, check that their trajectories have different names.";
      throw refusal("invalid_value", this.at(line, index), "The header is repeated here.", remedy);
    }
  }

  /** Empty fields past the header's are harmless if every row has them. Otherwise a value has been split in two. */
  private checkSurplus(fields: readonly string[], line: number): void {
    const { titles, delimiter } = this.header;
    if (fields.length === this.width && isBlank(fields.slice(titles.length))) return;
    const message = `This row has ${fields.length} fields, but the header has ${titles.length}.`;
    const example = delimiter === "," ? ", such as a number with a decimal comma" : "";
    const remedy = `Put quotation marks around any value that contains ${quoted(delimiter)}${example}.`;
    throw refusal("invalid_csv", { file: this.file, line }, message, remedy);
  }

  private at(line: number, index: number): Place {
    return { file: this.file, line, column: `${index + 1} (${quoted(this.header.titles[index])})` };
  }
}
