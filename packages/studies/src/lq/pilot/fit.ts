import { log } from "@hstar/numerics";
import { eachStep, type Pilot } from "./recording.ts";
import { figure, unusablePilot } from "./refusal.ts";

/** In standard errors. A random walk seems to revert this clearly about once in 10,000 pilots. */
const CLEAR = 4;
/** In standard deviations of the signal. A resting level this far from zero shrinks the fitted a by 4%. */
const HARMLESS_LEVEL = 0.2;
const HARMLESS_CORRELATION = 0.05;

export interface Fit {
  readonly a: number;
  readonly aSe: number;
  readonly sigma: number;
  /** The correlation of successive residuals, where it is clearly more than the model's zero; else null. */
  readonly misfit: number | null;
}

/** The least-squares line x′ = intercept + f·x, with the variance of its residuals. */
type Line = Readonly<Record<"intercept" | "f" | "fSe" | "noise" | "n" | "meanX" | "spread", number>>;

function regress({ x, starts }: Pilot, withIntercept: boolean): Line {
  const n = x.length - (starts.length - 1);
  const mean = (term: (k: number) => number): number => {
    let sum = 0;
    eachStep(starts, 1, (k) => {
      sum += term(k);
    });
    return sum / n;
  };
  const [meanX, meanNext] = withIntercept ? [mean((k) => x[k]), mean((k) => x[k + 1])] : [0, 0];
  const spread = mean((k) => square(x[k] - meanX));
  const f = mean((k) => (x[k] - meanX) * (x[k + 1] - meanNext)) / spread;
  const intercept = meanNext - f * meanX;
  const noise = (mean((k) => square(x[k + 1] - intercept - f * x[k])) * n) / (n - (withIntercept ? 2 : 1));
  return { intercept, f, fSe: Math.sqrt(noise / (n * spread)), noise, n, meanX, spread };
}

function square(value: number): number {
  return value * value;
}

/** Sampled every h, dx = a·x·dt + σ·dw is x′ = f·x + noise, with f = exp(a·h) and noise variance σ²(1 − f²)/(−2a). */
export function fitPilot(pilot: Pilot): Fit {
  if (pilot.x.every((value) => value === pilot.x[0])) {
    const message = `The signal is constant: x is always ${pilot.x[0]}.`;
    throw unusablePilot("no_noise", message, "Check that x is the right column, and is saved with enough digits.");
  }
  const line = regress(pilot, false);
  if (!Number.isFinite(line.fSe)) {
    const message = "The signal is too large, or too near zero, for its squares to be summed.";
    throw unusablePilot("out_of_range", message, "Measure x in a unit that brings it closer to 1.");
  }
  requireZeroLevel(regress(pilot, true));
  requireReversion(line);
  requireMemory(line, pilot.h);
  const { f, fSe, noise, spread } = line;
  if (noise < 1e-20 * spread) {
    const message = "The signal decays with no noise, so sampling more finely is always better.";
    throw unusablePilot(
      "no_noise",
      message,
      "Give a recording of the signal itself, not of its mean or a fitted curve.",
    );
  }
  const a = log(f) / pilot.h;
  return {
    a,
    aSe: fSe / (f * pilot.h),
    sigma: Math.sqrt((-2 * a * noise) / (1 - f * f)),
    misfit: misfitOf(pilot, line),
  };
}

function requireZeroLevel({ intercept, f, fSe, noise, n, meanX, spread }: Line): void {
  const level = intercept / (1 - f);
  const interceptSe = Math.sqrt((noise / n) * (1 + (meanX * meanX) / spread));
  const isClear = 1 - f > CLEAR * fSe && Math.abs(intercept) > CLEAR * interceptSe;
  if (!isClear || level * level * (1 - f * f) <= square(HARMLESS_LEVEL) * noise) return;
  throw unusablePilot(
    "not_reverting",
    `The signal does not revert to zero, but to a mean of about ${figure(level, 5)}.`,
    "Subtract its resting level from x, if the cost is the squared distance from that level.",
  );
}

function requireReversion({ f, fSe }: Line): void {
  if (1 - f > CLEAR * fSe) return;
  const factor = `each value is ${figure(f, 6)} ± ${figure(fSe, 2)} times the last`;
  if (f - 1 > CLEAR * fSe) {
    const remedy = "The model is of a stable signal. Remove any trend, or record the system under control.";
    throw unusablePilot("not_reverting", `The signal does not revert to zero, but grows: ${factor}.`, remedy);
  }
  throw unusablePilot(
    "not_reverting",
    `The signal does not clearly revert to zero: ${factor}. It is a random walk or has a trend, or the pilot is too short to show its return.`,
    "Remove any trend. If the signal does revert, record for at least 50 times as long as a return takes.",
  );
}

function requireMemory({ f, fSe }: Line, h: number): void {
  if (f > (CLEAR - 1) * fSe) return;
  const found =
    f < -CLEAR * fSe ? "the signal tends to change sign at every step" : "a value says next to nothing about the next";
  throw unusablePilot(
    "pilot_too_coarse",
    `The pilot is too coarse: at its interval of ${figure(h)}, ${found} (correlation ${figure(f, 2)} ± ${figure(fSe, 2)}).`,
    "Record again at a shorter interval, such as a tenth of this one.",
  );
}

function misfitOf({ x, starts }: Pilot, { f, noise }: Line): number | null {
  let [sum, pairs] = [0, 0];
  eachStep(starts, 1, (k, first) => {
    if (k === first) return;
    sum += (x[k] - f * x[k - 1]) * (x[k + 1] - f * x[k]);
    pairs++;
  });
  const correlation = sum / (pairs * noise);
  return Math.abs(correlation) > Math.max(HARMLESS_CORRELATION, CLEAR / Math.sqrt(pairs)) ? correlation : null;
}
