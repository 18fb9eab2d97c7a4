import type { HstarError } from "@hstar/study";
import { formatCount, limitVariable } from "@hstar/sweep/limits";
import { type Place, refusal } from "./refusal.ts";

export const CSV_LIMITS = { csvBytes: 2 * 1024 * 1024 * 1024, csvLines: 12_000_000, csvRowCharacters: 1_000_000 };
export type CsvLimits = Readonly<typeof CSV_LIMITS>;

export const LAST_HEADER_LINE = 100;

const REFUSALS: Record<keyof CsvLimits, readonly [string, string]> = {
  csvBytes: ["This file has too many bytes", "Leave out unused columns, or keep a random sample of trajectories."],
  csvLines: ["This file has too many lines", "Keep a random sample of whole trajectories."],
  csvRowCharacters: [
    "This row has too many characters",
    "Check that the file is CSV, and that every quotation mark is closed.",
  ],
};

export function overCsvLimit(name: keyof CsvLimits, limits: CsvLimits, place: Place): HstarError {
  const [found, remedy] = REFUSALS[name];
  const message = `${found}; the limit is ${formatCount(limits[name])} (${limitVariable(name)}).`;
  return refusal("over_limit", place, message, remedy);
}
