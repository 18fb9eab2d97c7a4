import { exp, log } from "@hstar/numerics";
import type { Path } from "@hstar/study";
import type { RangeSpec } from "../file/schema.ts";
import { invalid } from "../refusals.ts";
import { decimalPower, dividingBy, onCommonScale, toDouble } from "./decimals.ts";
import type { Setting } from "./fields.ts";

/** Counted without being expanded. */
interface Range {
  readonly count: number;
  at(position: number): number;
  /** Whether `step` passes over `to`. */
  readonly stopsShort?: boolean;
}

/** 2^-1074 is the least double. */
const LARGEST_EXPONENT = 1074;
const LOG_DIGITS = 12;

const FORMS = "Write { from, to, step }, { from, to, count, scale } or { powersOf, from, to }.";

export function rangeOf(spec: RangeSpec, { field, path }: Setting): Range {
  const { from, to, step, count, scale, powersOf } = spec;
  if (from === undefined || to === undefined) {
    throw invalid(path, `This range has no \`${from === undefined ? "from" : "to"}\`.`, FORMS);
  }
  if (count !== undefined) {
    const other = step !== undefined ? "step" : powersOf !== undefined ? "powersOf" : null;
    if (other) throw invalid([...path, "count"], `A range takes \`count\` or \`${other}\`, not both.`, FORMS);
    if (count === 1 && from !== to) {
      throw invalid([...path, "count"], `One value cannot be both ${from} and ${to}.`, "Give a count of 2 or more.");
    }
    const inner = scale === "log" ? logSpaced(from, to, count, path) : evenlySpaced(from, to, count);
    const at = (i: number): number => (i === 0 ? from : i === count - 1 ? to : inner(i));
    const isWhole = field.type === "integer" || (field.type === "number" && field.usuallyWhole);
    return { count, at: isWhole ? (i) => Math.round(at(i)) : at };
  }
  if (scale === "log" || (scale !== undefined && powersOf !== undefined)) {
    throw invalid([...path, "scale"], "`scale` goes with `count`.", FORMS);
  }
  if (powersOf !== undefined) return powers(powersOf, { from, to, step: step ?? (to < from ? -1 : 1) }, path);
  if (step === undefined) throw invalid(path, "This range has neither `step` nor `count`.", FORMS);
  return stepped({ from, to, step }, path);
}

interface Steps {
  readonly from: number;
  readonly to: number;
  readonly step: number;
}

function stepped({ from, to, step }: Steps, path: Path): Range {
  if (step === 0 || (to !== from && to > from !== step > 0)) {
    const remedy = `Give a ${to < from ? "negative" : "positive"} step.`;
    throw invalid([...path, "step"], `A step of ${step} never leads from ${from} to ${to}.`, remedy);
  }
  const { multiples, exponent } = onCommonScale([from, to, step]);
  const [first, last, stride] = multiples;
  return {
    count: Number((last - first) / stride + 1n),
    at: (i) => toDouble(first + BigInt(i) * stride, exponent),
    stopsShort: (last - first) % stride !== 0n,
  };
}

/** x_i = ((n − i)·from + i·to) / n with n = count − 1, in decimal. */
function evenlySpaced(from: number, to: number, count: number): (i: number) => number {
  const { multiples, exponent } = onCommonScale([from, to]);
  const n = BigInt(count - 1);
  const divide = dividingBy(n);
  return (i) => divide((n - BigInt(i)) * multiples[0] + BigInt(i) * multiples[1], exponent);
}

/**
 * x_i = from·(to/from)^(i/(count − 1)). Rounding to 12 digits removes the error of exp and log, so powers of ten come
 * out exact. Powers of two may need more digits than that, so `from` times one is recognised first.
 */
function logSpaced(from: number, to: number, count: number, path: Path): (i: number) => number {
  if (Math.sign(from) * Math.sign(to) !== 1) {
    throw invalid(path, `A log scale cannot lead from ${from} to ${to}.`, "Give two ends of one sign, neither 0.");
  }
  const start = log(Math.abs(from));
  const span = log(Math.abs(to)) - start;
  return (i) => {
    const rise = (span * i) / (count - 1);
    const doublings = Math.round(rise / Math.LN2);
    if (Math.abs(rise - doublings * Math.LN2) < 1e-12 && Math.abs(doublings) < 1000) {
      return from * decimalPower(2, doublings);
    }
    return Math.sign(from) * Number(exp(start + rise).toPrecision(LOG_DIGITS));
  };
}

function powers(base: number, steps: Steps, path: Path): Range {
  if (base <= 0 || base === 1) {
    throw invalid([...path, "powersOf"], `The base must be positive and not 1, but is ${base}.`, "Try 2 or 10.");
  }
  for (const [key, k] of Object.entries(steps)) {
    const isExponent = Number.isInteger(k) && Math.abs(k) <= LARGEST_EXPONENT;
    const power = isExponent ? decimalPower(base, k) : Number.NaN;
    if (power > 0 && power < Infinity) continue;
    throw invalid(
      [...path, key],
      Number.isInteger(k) ? `${base}^${k} is out of range.` : `The exponent ${k} is not a whole number.`,
      "With `powersOf`, `from` and `to` are exponents: { powersOf: 2, from: -2, to: 3 } runs from 0.25 to 8.",
    );
  }
  const exponents = stepped(steps, path);
  return { ...exponents, at: (i) => decimalPower(base, exponents.at(i)) };
}
