import { pow } from "@hstar/numerics";

const NUMBER = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const PLAIN = new RegExp(`^${NUMBER}$`, "i");
const OPERATION = new RegExp(String.raw`^(${NUMBER}) *(/|\^|\*\*|\*) *\(?(${NUMBER})\)?$`, "i");

/** What to write instead of text that was meant as a number; null if it does not look like one. */
export function numberRemedy(value: unknown): string | null {
  if (typeof value !== "string" || value.length > 60) return null;
  const text = value.trim();
  if (PLAIN.test(text)) return `Write ${text} without quotes.`;
  const dashed = text.replace(/[\u2010-\u2015\u2212]/g, "-");
  if (PLAIN.test(dashed)) return `That is a typographic dash. Write ${dashed}, with a plain minus sign.`;
  if (/^-?[1-9]\d{0,2}(,\d{3})+$/.test(text) || /^-?\d+([_'’\s]\d{3})+$|^-?\d+(_\d+)+$/.test(text)) {
    return `Write ${text.replace(/[^\d-]/g, "")}, with no separator between the digits; decimals take a point.`;
  }
  if (PLAIN.test(text.replace(",", "."))) return `Write ${text.replace(",", ".")}, with a decimal point.`;
  if (text.endsWith("%") && PLAIN.test(text.slice(0, -1).trim())) {
    return `Write ${shortened(Number(text.slice(0, -1)) / 100)}, with no percent sign.`;
  }
  const operation = OPERATION.exec(text);
  if (!operation) return null;
  const [x, operator, y] = [Number(operation[1]), operation[2], Number(operation[3])];
  const result = operator === "/" ? x / y : operator === "*" ? x * y : pow(x, y);
  const instead = Number.isFinite(result) ? shortened(result) : "the number itself";
  return `Nothing in a sweep file is evaluated. Write ${instead}; for an axis of powers there is \`powersOf\`.`;
}

function shortened(x: number): number {
  return Number(x.toPrecision(15));
}
