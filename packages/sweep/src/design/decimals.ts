/** digits × 10^exponent, exactly. */
interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

/** The shortest decimal that reads back as x, which is the one that a person typed. */
function decimalOf(x: number): Decimal {
  const [mantissa, exponent] = x.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

function shifted(digits: bigint, places: number): bigint {
  return digits * BigInt(`1${"0".repeat(places)}`);
}

/** The numbers as whole multiples of one power of ten. */
export function onCommonScale(numbers: readonly number[]): { multiples: bigint[]; exponent: number } {
  const decimals = numbers.map(decimalOf);
  const exponent = Math.min(...decimals.map((decimal) => decimal.exponent));
  return { multiples: decimals.map((decimal) => shifted(decimal.digits, decimal.exponent - exponent)), exponent };
}

/** The double that digits × 10^exponent is read as. */
export function toDouble(digits: bigint, exponent: number): number {
  return Number(`${digits}e${exponent}`);
}

/** Divides by `divisor`, keeping 25 significant digits or more: well past the 17 of a double. */
export function dividingBy(divisor: bigint): (digits: bigint, exponent: number) => number {
  const places = String(divisor).length + 25;
  const scale = shifted(1n, places);
  return (digits, exponent) => toDouble((digits * scale) / divisor, exponent - places);
}

/** base^k for whole k, worked out in decimal: 10^-5 is 1e-5 and 0.1^2 is 0.01. */
export function decimalPower(base: number, k: number): number {
  const { digits, exponent } = decimalOf(base);
  let power = 1n;
  for (let rest = Math.abs(k), square = digits; rest > 0; rest >>= 1, square *= square) {
    if (rest & 1) power *= square;
  }
  return k >= 0 ? toDouble(power, exponent * k) : dividingBy(power)(1n, exponent * k);
}
