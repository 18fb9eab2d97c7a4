import { HstarError, type Path } from "@hstar/study";
import { nearest } from "./nearest.ts";

const SHOWN_LENGTH = 60;

/** A value as a message shows it: short, and with control characters escaped. */
export function show(value: unknown): string {
  if (value === undefined || value === null) return "an empty value";
  const text = typeof value === "number" ? String(value) : JSON.stringify(value);
  const short = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}...` : text;
  return short.replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** `["grid", "h", 2]` is `grid.h[2]`. */
export function showPath(path: Path): string {
  const steps = path.map((step) =>
    typeof step === "string" && /^[\w-]{1,60}$/.test(step) ? `.${step}` : `[${show(step)}]`,
  );
  return steps.join("").replace(/^\./, "");
}

export function invalid(path: Path, message: string, remedy: string): HstarError {
  return new HstarError({ code: "invalid_sweep", message, remedy, path });
}

/** `kind` completes "X is not ...", as in "a parameter of this study". */
export function unknownName(path: Path, name: string, kind: string, candidates: readonly string[]): HstarError {
  const guess = nearest(name, candidates);
  const letterCase = guess?.toLowerCase() === name.toLowerCase() ? " Letter case matters." : "";
  return new HstarError({
    code: "unknown_name",
    message: `${show(name)} is not ${kind}.${guess === null ? "" : ` Did you mean ${show(guess)}?${letterCase}`}`,
    remedy: candidates.length > 0 ? `Use one of: ${candidates.join(", ")}.` : "Remove it; there are none here.",
    path,
  });
}
