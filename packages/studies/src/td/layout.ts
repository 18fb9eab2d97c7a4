import { HstarError, type Values } from "@hstar/study";

/** How a data set is laid out, as a canonical cell holds it: with N, and never h. */
export type Layout = Readonly<Record<"T" | "B" | "N", number>>;

export const NOTES = {
  non_integer_N:
    "A trajectory needs a whole number of states N = T/h. Give a whole N, or an h that divides T; " +
    "with replications: 0, theory takes any N.",
  too_few_points:
    "A trajectory needs at least 3 states (2 for theory alone), or every reward is zero. Lower h, or raise N or T.",
  over_budget: "One trajectory of N = T/h states is more than the budget B. Raise h or B, or lower N or T.",
} as const;

export type Status = "ok" | keyof typeof NOTES;

export function missingParameter(name: string, message: string): HstarError {
  const remedy = `Give ${name === "h" ? "h or N" : name} under parameters or grid.`;
  return new HstarError({ code: "missing_parameter", message, remedy, path: ["parameters", name] });
}

/** N, from whichever of h and N is given. Null if h is given without T. */
export function statesOf(parameters: Values): number | null {
  const { T, h, N } = parameters as Partial<Record<"T" | "h" | "N", number>>;
  if (h !== undefined && N !== undefined) {
    throw new HstarError({
      code: "conflicting_parameters",
      message: "Both h and N are given, but N = T/h, so each fixes the other.",
      remedy: "Keep either h or N, and remove the other.",
      path: ["parameters", "N"],
    });
  }
  if (h === undefined && N === undefined) {
    throw missingParameter("h", "This study needs h, the sampling interval, or N = T/h, the states in a trajectory.");
  }
  if (T === undefined) {
    if (N === undefined) return null;
    throw missingParameter("T", "N = T/h fixes the sampling interval only together with T.");
  }
  const states = N ?? T / (h as number);
  if (!(Number.isFinite(states) && Number.isFinite(T / states) && T / states > 0)) {
    const [name, value] = h === undefined ? (["N", states] as const) : (["h", h] as const);
    throw new HstarError({
      code: "out_of_range",
      message: `With T = ${T} and ${name} = ${value}, T/${name} is beyond the range of double precision.`,
      remedy: `Bring ${name} closer to T.`,
      path: ["parameters", name],
    });
  }
  const whole = Math.round(states);
  return Math.abs(states - whole) <= 1e-9 * states ? whole : asTyped(states);
}

/** The cell's h, from T and N alone, so that both spellings of a cell give the same bits. */
export function intervalOf({ T, N }: Omit<Layout, "B">): number {
  return asTyped(T / N);
}

/** Real for theory alone. A simulated cell leaves the rest of its budget unused. */
export function trajectoriesOf({ B, N }: Layout, simulated: boolean): number {
  return simulated ? Math.floor(B / N) : B / N;
}

export function statusOf({ B, N }: Layout, simulated: boolean): Status {
  if (simulated && !Number.isInteger(N)) return "non_integer_N";
  if (N < (simulated ? 3 : 2)) return "too_few_points";
  return N > B ? "over_budget" : "ok";
}

/** Undoes the rounding of a division or two, so that 0.3/3 is the 0.1 that a person typed. */
function asTyped(quotient: number): number {
  const decimal = Number(quotient.toPrecision(12));
  return Math.abs(decimal - quotient) <= 2 * Number.EPSILON * quotient ? decimal : quotient;
}
