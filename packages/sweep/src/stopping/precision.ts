import type { Stopped } from "../design/types.ts";
import type { ResultColumns } from "../measures/index.ts";

/** Why a row needs no more replications under `until: { relativeSe }`; null if it does. */
export function judgePrecision(row: ResultColumns, relativeSe: number, max: number): Stopped | null {
  const { mse, mseSe, replications } = row;
  // A diverged estimate is kept, and a missing truth stays missing, so no count mends either.
  if (!Number.isFinite(mse) && row.undefined !== replications) return "dropped";
  if (typeof mse === "number" && typeof mseSe === "number" && (mseSe === 0 || mseSe / mse <= relativeSe)) {
    return "precise";
  }
  return replications === max ? "max" : null;
}
