import type { HstarError } from "@hstar/study";
import { nearest } from "@hstar/sweep/nearest";
import { LAST_HEADER_LINE } from "./limits.ts";
import { plainName } from "./names.ts";
import { type Place, quoted, refusal, SAVE_AS_CSV } from "./refusal.ts";
import type { RecordsRequest } from "./request.ts";
import { firstRow, isBlank } from "./rows.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const MOST_LISTED = 20;

export interface Header {
  readonly line: number;
  /** Where that line starts in the text. */
  readonly offset: number;
  readonly delimiter: string;
  readonly titles: readonly string[];
}

function folded(name: string): string {
  return plainName(name).toLowerCase();
}

function titleOf(column: string, { names }: RecordsRequest): string {
  return names?.[column]?.trim() ?? column;
}

function isOptional(column: string, { names, optional }: RecordsRequest): boolean {
  return names?.[column] === undefined && optional?.includes(column) === true;
}

/** The first line that names every needed column under some delimiter or, for a refusal, the one that comes closest. */
export function findHeader(text: string, request: RecordsRequest): Header {
  const needed = Object.keys(request.columns)
    .filter((column) => !isOptional(column, request))
    .map((column) => folded(titleOf(column, request)));
  let best: Header | undefined;
  let bestScore = 0;
  for (let line = 1, offset = 0; line <= LAST_HEADER_LINE; line++) {
    for (const delimiter of DELIMITERS) {
      // NumPy writes its header as a comment.
      const titles = firstRow(text.slice(offset), delimiter).map((field) => field.trim().replace(/^# /, ""));
      if (isBlank(titles)) continue;
      const present = new Set(titles.map(folded));
      const found = needed.filter((title) => present.has(title)).length;
      if (found === needed.length) return { line, offset, delimiter, titles };
      const score = found + 1 - 1 / (1 + Math.min(present.size, needed.length));
      if (score > bestScore) [best, bestScore] = [{ line, offset, delimiter, titles }, score];
    }
    offset = text.indexOf("\n", offset) + 1;
    if (offset === 0) break;
  }
  if (best) return best;
  const fault = text.trim() ? `There is no header in the first ${LAST_HEADER_LINE} lines.` : "This file is empty.";
  throw refusal("empty_file", request, fault, `Give a CSV file with the columns ${needed.join(", ")}.`);
}

/** The index of each requested column among the fields, or -1 for an optional one that is absent. */
export function locateColumns({ titles, line }: Header, request: RecordsRequest): number[] {
  const place = { file: request.file, line };
  const columns = Object.keys(request.columns);
  const indexes = columns.map((column) => indexOfTitle(titleOf(column, request), column, titles, place));
  const missing = columns.filter((column, i) => indexes[i] < 0 && !isOptional(column, request));
  if (missing.length === 0) return indexes;
  const unused = titles.filter((title, index) => title && !indexes.includes(index));
  throw missingColumns(missing, { titles, unused }, request, place);
}

/** Letter case matters only between columns that differ in nothing else, such as `x` and the `X` that R adds. */
function indexOfTitle(wanted: string, column: string, titles: readonly string[], place: Place): number {
  const alike = titles.flatMap((title, index) => (folded(title) === folded(wanted) ? [index] : []));
  if (alike.length <= 1) return alike[0] ?? -1;
  const exact = alike.filter((index) => titles[index] === wanted);
  if (exact.length === 1) return exact[0];
  const message = `Columns ${alike[0] + 1} and ${alike[1] + 1} are both named ${quoted(wanted)}.`;
  throw refusal("duplicate_column", place, message, `Rename one of them; --map ${column}=NAME picks a column by name.`);
}

function missingColumns(
  missing: readonly string[],
  { titles, unused }: { readonly titles: readonly string[]; readonly unused: readonly string[] },
  request: RecordsRequest,
  place: Place,
): HstarError {
  const wanted = missing.map((column) => titleOf(column, request));
  const guesses = wanted.map((title) => nearest(title, unused));
  const listed = titles.slice(0, MOST_LISTED).map(quoted).join(", ") + (titles.length > MOST_LISTED ? ", …" : "");
  const message = `There is no column named ${wanted.map(quoted).join(" or ")}. The columns are ${listed}.`;
  const hints = guesses.map((guess, i) => (guess ? `The nearest to ${quoted(wanted[i])} is ${quoted(guess)}. ` : ""));
  // A title goes into a command only if no shell would make anything of it.
  const flags = missing.map((column, i) => `--map ${column}=${guesses[i]?.match(/^[\w.-]+$/)?.[0] ?? "NAME"}`);
  const remedy =
    titles.length === 1
      ? `The header must be in the first ${LAST_HEADER_LINE} lines, split by commas, semicolons or tabs. ${SAVE_AS_CSV}`
      : `${hints.join("")}Say which to use with ${flags.join(" ")}, or add a header if the file has none.`;
  return refusal("missing_column", place, message, remedy);
}
