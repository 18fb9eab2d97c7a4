import { numberText, power } from "./words.ts";

export interface Ruler {
  readonly scale: {
    readonly type: "linear" | "log" | "symlog";
    readonly domain: [number, number];
    readonly nice: false;
    readonly zero?: false;
    readonly constant?: number;
  };
  readonly ticks: {
    readonly values?: number[];
    readonly labelExpr?: string;
    readonly tickCount?: number;
    readonly format?: string;
  };
}

/** The room left beyond the outermost values, as a share of their span. */
const MARGIN = 0.05;

function extent(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** The greatest positive value over the least. */
function spanOf(values: readonly number[]): number {
  const positive = values.filter((value) => value > 0);
  if (positive.length === 0) return 1;
  const [low, high] = extent(positive);
  return high / low;
}

function labelled(values: number[], labels: string[]): Ruler["ticks"] {
  return { values, labelExpr: `${JSON.stringify(labels)}[indexof(${JSON.stringify(values)}, datum.value)]` };
}

const spelledOut = (values: number[]): Ruler["ticks"] =>
  labelled(
    values,
    values.map((value) => numberText(value, 3)),
  );

/** At most `most` whole numbers from `low` to `high`, all multiples of one step. */
function exponents(low: number, high: number, most: number): number[] {
  const [first, last] = [Math.ceil(low), Math.floor(high)];
  const step = Math.max(1, Math.ceil((last - first + 1) / most));
  return Array.from({ length: last - first + 1 }, (_, i) => first + i).filter((k) => k % step === 0);
}

function logTicks([low, high]: readonly number[], most: number): Ruler["ticks"] {
  const decades = exponents(Math.log10(low), Math.log10(high), most);
  if (decades.length >= 3) {
    return labelled(
      decades.map((k) => Number(`1e${k}`)),
      decades.map((k) => power("10", k)),
    );
  }
  const steps = exponents(Math.log10(low) - 1, Math.log10(high), Infinity)
    .flatMap((k) =>
      (high / low > 100 ? [1, 3] : high / low > 12 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7]).map((digit) =>
        Number(`${digit}e${k}`),
      ),
    )
    .filter((value) => value >= low && value <= high);
  return spelledOut(steps);
}

function logScale(values: readonly number[]): Ruler["scale"] {
  const [low, high] = extent(values);
  const room = Math.exp((Math.log(high) - Math.log(low)) * MARGIN);
  return { type: "log", domain: [low / room, high * room], nice: false };
}

function linearRuler(values: readonly number[], most: number): Ruler {
  const [low, high] = extent(values);
  const room = (high - low || Math.abs(high) || 1) * MARGIN;
  const size = Math.max(-low, high);
  const format = size > 0 && (size < 1e-3 || size >= 1e6) ? "~e" : "~f";
  const scale: Ruler["scale"] = { type: "linear", domain: [low - room, high + room], nice: false, zero: false };
  return { scale, ticks: { tickCount: Math.ceil(most * 0.8), format } };
}

/** Whether rising values are spread more evenly by their logarithms than as they are. */
function isGeometric(sorted: readonly number[]): boolean {
  const widestGap = (values: readonly number[]): number =>
    extent(values.slice(1).map((value, i) => value - values[i]))[1] / (values[values.length - 1] - values[0]);
  if (sorted.length < 3) return spanOf(sorted) >= 100;
  return spanOf(sorted) >= 8 && widestGap(sorted.map(Math.log)) < widestGap(sorted);
}

/** An axis for the values of a setting, with at most `most` labels. */
export function settingRuler(values: readonly number[], most: number): Ruler {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const positive = sorted.filter((value) => value > 0);
  if (sorted[0] < 0 || !isGeometric(positive)) {
    const ruler = linearRuler(sorted, most);
    return sorted.length <= 4 ? { ...ruler, ticks: spelledOut(sorted) } : ruler;
  }
  const scale = logScale(positive);
  const [low, high] = scale.domain;
  if (sorted[0] === 0) {
    const ticks = spelledOut([0, ...(logTicks(scale.domain, most).values ?? [])]);
    return { scale: { ...scale, type: "symlog", constant: positive[0], domain: [-positive[0] / 5, high] }, ticks };
  }
  if (sorted.every((value) => Number.isInteger(Math.log2(value)))) {
    const ks = exponents(Math.log2(low), Math.log2(high), most + 2);
    return {
      scale,
      ticks: labelled(
        ks.map((k) => 2 ** k),
        ks.map((k) => power("2", k)),
      ),
    };
  }
  return { scale, ticks: sorted.length <= Math.min(most, 7) ? spelledOut(sorted) : logTicks(scale.domain, most) };
}

/** Whether a measure suits a log scale, given the span from which it does. Zeros would be lost, so they ask for more. */
export function suitsLog(values: readonly number[], span: number): boolean {
  return values.every((value) => value >= 0) && spanOf(values) >= (values.includes(0) ? 1e4 : span);
}

export function measureRuler(values: readonly number[], log: boolean, most: number): Ruler {
  if (!log) return linearRuler(values, most);
  const scale = logScale(values.filter((value) => value > 0));
  return { scale, ticks: logTicks(scale.domain, most) };
}
