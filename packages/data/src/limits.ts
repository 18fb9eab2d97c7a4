import type { HstarError } from "@hstar/study";
import { formatCount } from "@hstar/sweep/limits";
import { type Place, refusal } from "./refusal.ts";

export const MOST_BYTES = 2 * 1024 * 1024 * 1024;
export const MOST_LINES = 12_000_000;
export const LONGEST_ROW = 1_000_000;
export const LAST_HEADER_LINE = 100;

export function tooManyBytes(file: string): HstarError {
  const message = `This file has too many bytes; the limit is ${formatCount(MOST_BYTES)}.`;
  return refusal("over_limit", { file }, message, "Leave out unused columns, or keep a random sample of trajectories.");
}

export function tooManyLines(file: string): HstarError {
  const message = `This file has too many lines; the limit is ${formatCount(MOST_LINES)}.`;
  return refusal("over_limit", { file }, message, "Keep a random sample of whole trajectories.");
}

export function rowTooLong(place: Place): HstarError {
  const message = `This row has too many characters; the limit is ${formatCount(LONGEST_ROW)}.`;
  return refusal("over_limit", place, message, "Check that the file is CSV, and that every quotation mark is closed.");
}
