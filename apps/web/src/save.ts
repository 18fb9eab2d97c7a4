import type { SweepSummary } from "@hstar/client";

/** Long enough for the browser to have begun reading the file. */
const KEEP_MS = 60_000;

/** Hands the browser a file named after the sweep, such as budget-results.csv. */
export function save(content: Blob, { id, name }: SweepSummary, ending: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `${name ?? id}${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}
