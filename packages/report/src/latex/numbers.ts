import type { Rounded } from "../rounding.ts";

/** Further apart than this, a value and its error would share a power of ten only through a run of zeros. */
const MOST_SHIFT = 7;

/** A rounded number, for maths mode. */
export function latexNumber(text: string): string {
  if (text === "NaN") return "\\mathrm{NaN}";
  const [digits, exponent] = text.replace("Infinity", "\\infty").split("e");
  return scaled(digits, Number(exponent ?? 0));
}

/** Value ± error, under one power of ten where they have one: 1.90e-4 ± 6e-6 is (1.90 ± 0.06) × 10^-4. */
export function latexMeasure({ value, error }: Rounded): string {
  if (error === null) return latexNumber(value);
  const exponents = (value === "0" ? [error] : [value, error]).map((text) => Number(text.split("e")[1]));
  const shared = Math.max(...exponents);
  if (!exponents.every((exponent) => shared - exponent <= MOST_SHIFT)) {
    return `${latexNumber(value)} \\pm ${latexNumber(error)}`;
  }
  const errorDigits = shifted(error, shared);
  const valueDigits = value === "0" ? (0).toFixed(errorDigits.split(".")[1]?.length ?? 0) : shifted(value, shared);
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
