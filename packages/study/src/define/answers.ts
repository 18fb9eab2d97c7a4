// Checks what a definition's functions return.
import type { Prediction } from "../study.ts";

const METHODS: readonly unknown[] = [undefined, "exact", "linearised", "asymptotic"];

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** As a message names a value. */
export function kindOf(value: unknown): string {
  if (value === undefined || value === null || typeof value === "number") return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  const name = value.constructor?.name ?? "Object";
  if (name === "Object") return `{ ${Object.keys(value).slice(0, 8).join(", ")} }`;
  return `an instance of ${name}`;
}

export function wrongShape(source: string, found: unknown, wanted: string): Error {
  return new Error(`${source} returned ${kindOf(found)}, where ${wanted} was expected.`);
}

/** The part of an answer that is about `target`, which is null for a study that names none. */
function partFor(target: string | null, answer: unknown, source: string): unknown {
  if (target === null) return answer;
  if (isRecord(answer) && target in answer) return answer[target];
  throw wrongShape(source, answer, `an object with the target ${target}`);
}

export function numberFor(target: string | null, answer: unknown, source: string): number {
  const value = partFor(target, answer, source);
  if (typeof value === "number") return value;
  throw wrongShape(source, value, target === null ? "a number" : `a number for ${target}`);
}

export function truthFor(target: string | null, answer: unknown): number {
  const truth = numberFor(target, answer, "truth");
  if (Number.isFinite(truth)) return truth;
  throw wrongShape("truth", truth, "a finite number");
}

export function theoryFor(target: string | null, answer: unknown, source: string): Partial<Prediction> {
  const theory = answer === null || answer === undefined ? null : partFor(target, answer, source);
  if (theory === null || theory === undefined) return {};
  const { bias, variance, mse, method } = isRecord(theory) ? theory : ({} as Record<string, unknown>);
  if (!METHODS.includes(method)) throw wrongShape(source, method, "a method of exact, linearised or asymptotic");
  const theoryMethod = (method ?? null) as Prediction["theoryMethod"];
  if (typeof bias === "number" && typeof variance === "number" && mse === undefined) {
    return { theoryMse: bias * bias + variance, theoryBias: bias, theoryVariance: variance, theoryMethod };
  }
  if (typeof mse === "number" && bias === undefined && variance === undefined) return { theoryMse: mse, theoryMethod };
  throw wrongShape(source, theory, "{ bias, variance }, { mse } or null");
}
