import type { StudyListing, SweepSummary } from "@hstar/client";
import { HstarError } from "@hstar/study";
import { closest } from "fastest-levenshtein";

export function unknownName(kind: "example" | "study", name: string, known: readonly string[]): HstarError {
  return new HstarError({
    code: `unknown_${kind}`,
    message: `There is no ${kind} named "${name}".`,
    remedy: `The nearest is "${closest(name, known)}". The choices are: ${known.join(", ")}.`,
  });
}

/** A sweep is computed only by the very study that it was submitted to. */
export function requireStudy(loaded: readonly StudyListing[], { study, provenance }: SweepSummary): void {
  if (loaded.some(({ fingerprint }) => fingerprint === provenance.fingerprint)) return;
  throw new HstarError({
    code: "study_not_loaded",
    message: `This sweep needs the study ${study} with fingerprint ${provenance.fingerprint}, which is not loaded.`,
    remedy: `Load that code with --study or, for a built-in study, use hstar ${provenance.hstar}. Or run the file again.`,
  });
}
