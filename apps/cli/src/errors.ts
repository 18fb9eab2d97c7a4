import { inspect } from "node:util";
import type { StudyListing, SweepSummary } from "@hstar/client";
import { HstarError, isHstarError, messageOf } from "@hstar/study";
import { closest } from "fastest-levenshtein";
import { ExitCode } from "./exit-code.ts";
import { Interrupted } from "./interrupt.ts";
import { note } from "./output.ts";

/** Tells the user what went wrong, and returns the exit code for it. */
export function reportError(error: unknown): ExitCode {
  if (error instanceof Interrupted) return ExitCode.interrupted;
  // The reader has seen enough, as `head` does.
  if (systemCodeOf(error) === "EPIPE") return ExitCode.done;
  note(`error: ${messageOf(error).replace(/\s*\n\s*/g, " ")}`);
  if (isHstarError(error) && error.remedy) note(error.remedy);
  if (process.env.HSTAR_DEBUG) process.stderr.write(`${inspect(error)}\n`);
  return isBadInput(error) ? ExitCode.badInput : ExitCode.failed;
}

export function isBadInput(error: unknown): error is HstarError {
  return isHstarError(error) && error.status < 500 && error.status !== 401 && error.status !== 403;
}

export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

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
