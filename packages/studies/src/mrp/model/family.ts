import type { Draft } from "./draft.ts";

/** The size of a process. */
export interface Outline {
  readonly states: number;
  readonly transitions: number;
  /** The expected length of a trajectory, for a family without cycles. */
  readonly steps?: number;
  /** For a random family with cycles, that length in an average member. */
  readonly typicalSteps?: () => number;
}

/** Processes that a few parameters define. All but `draft` are formulas, so that a grid is planned without building. */
export interface Family<Parameters> {
  /** Its parameters, each with its default or, if it must be given, null. */
  readonly parameters: Readonly<Record<keyof Parameters, number | null>>;
  /** The first two start states, or the only one. */
  starts(parameters: Parameters): string[];
  /** Whether there is such a state, and it can be reached. */
  has(parameters: Parameters, name: string): boolean;
  outline(parameters: Parameters): Outline;
  draft(parameters: Parameters): Draft;
}

/** The variance of a reward that is uniform within 1 of its mean. */
export const UNIT_NOISE = 1 / 3;

/** Whether `name` is `prefix` and then a whole number from `least` to `most`. */
export function isNumbered(name: string, prefix: string, least: number, most: number): boolean {
  const i = Number(name.slice(prefix.length));
  return Number.isInteger(i) && i >= least && i <= most && name === `${prefix}${i}`;
}

/** Whether `name` is `s{t}_{i}` within so many layers of W states. */
export function isInLayers(name: string, layers: number, W: number): boolean {
  const [layer] = name.split("_", 1);
  return isNumbered(layer, "s", 1, layers) && isNumbered(name, `${layer}_`, 1, W);
}

export function firstLayer({ W }: Readonly<{ W: number }>): string[] {
  return ["s1_1", "s1_2"].slice(0, W);
}
