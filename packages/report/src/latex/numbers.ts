import type { Rounded } from "../rounding.ts";

/** Further apart than this, a value and its error would share a power of ten only through a run of zeros. */
const MOST_SHIFT = 7;

/** The digits after the point, or null for a number that is not a plain decimal. */
export function placesOf(text: string): number | null {
  const match = /^-?\d+(?:\.(\d+))?$/.exec(text);
  return match && (match[1]?.length ?? 0);
}

/** A rounded number, for maths mode. A plain decimal is padded to `places`, so that a column's points line up. */
export function latexNumber(text: string, places = 0): string {
  if (text === "NaN") return "\\mathrm{NaN}";
  if (text.endsWith("Infinity")) return text.replace("Infinity", "\\infty");
  const [digits, exponent] = text.split("e");
  if (exponent !== undefined) return scaled(digits, Number(exponent));
  const own = placesOf(text) ?? places;
  return own < places ? `${text}\\phantom{${own === 0 ? "." : ""}${"0".repeat(places - own)}}` : text;
}

/** Value ± error, under one power of ten where they have one: 1.90e-4 ± 6e-6 is (1.90 ± 0.06) × 10^-4. */
export function latexMeasure({ value, error }: Rounded, places: number): string {
  if (error === null) return latexNumber(value, places);
  const exponents = (value === "0" ? [error] : [value, error]).map((text) => Number(text.split("e")[1]));
  const shared = Math.max(...exponents);
  if (!exponents.every((exponent) => shared - exponent <= MOST_SHIFT)) {
    return `${latexNumber(value, places)} \\pm ${latexNumber(error, places)}`;
  }
  const errorDigits = shifted(error, shared);
  const valueDigits = value === "0" ? (0).toFixed(placesOf(errorDigits) ?? 0) : shifted(value, shared);
  return scaled(`(${valueDigits} \\pm ${errorDigits})`, shared);
}

function scaled(digits: string, exponent: number): string {
  return exponent === 0 ? digits : `${digits}{\\times}10^{${exponent}}`;
}

/** The same digits over a larger power of ten. The point is moved in the text, so nothing is rounded twice. */
function shifted(text: string, to: number): string {
  const [digits, exponent] = text.split("e");
  const shift = to - Number(exponent);
  return shift === 0 ? digits : digits.replace(".", "").replace(/\d/, `0.${"0".repeat(shift - 1)}$&`);
}
