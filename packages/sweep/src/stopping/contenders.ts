import type { Scalar } from "@hstar/study";
import type { Optimize, Stopped } from "../design/types.ts";
import { type Contender, decide, isTied } from "../optimum/contest.ts";
import { missesSpread } from "./spread.ts";

/** Stricter than the 1.96 of `ties`, since the rule looks several times. */
const DROP_AT = 2.58;

interface Standing extends Contender {
  readonly count: number;
}

export interface Judgement {
  /** The rows whose cells must go on to their next count, with the count that they have. */
  readonly behind: readonly (readonly [ordinal: number, count: number])[];
  /** Once no row is behind, why each `ok` row stopped. */
  readonly stopped: readonly (readonly [ordinal: number, why: Stopped])[];
}

/** The columns that `judgeGroup` needs of each results row, in the order in which it expects them. */
export function standingColumns({ over, by }: Optimize): string[] {
  // A rare event does not move a median.
  const spread = by === "mse" ? ["truth", "variance", "theoryVariance"] : [];
  return ["status", over, by, `${by}Se`, "replications", ...spread];
}

/**
 * One look at a group under `until: resolved`. `read` gives a row's `standingColumns`, or null for an excluded cell.
 *
 * It has no memory of earlier looks. So a dropped row contends again if the leader's measure rises or its own cell
 * goes on for another group, and the last look is a statement about the rows as they are finally stored.
 */
export function judgeGroup(
  ordinals: readonly number[],
  read: (ordinal: number) => readonly Scalar[] | null,
  max: number,
): Judgement {
  const rows: Standing[] = [];
  for (const ordinal of ordinals) {
    const [status, value, measure, se, count, truth, variance, theoryVariance] = read(ordinal) ?? [];
    if (status === "pending") return { behind: [], stopped: [] };
    if (status !== "ok" || typeof value !== "number") continue;
    const hasError = se !== null && !missesSpread({ mse: measure, truth, variance, theoryVariance });
    const errors = { measure: Number(measure ?? Number.NaN), se: hasError ? Number(se) : null };
    rows.push({ ordinal, value, count: Number(count), ...errors });
  }
  const leader = decide(rows)?.winner;
  const contenders = leader ? rows.filter((row) => Number.isFinite(row.measure) && isTied(row, leader, DROP_AT)) : [];
  const ending = (kept: readonly Contender[], why: Stopped): Judgement => {
    const ends = new Set(kept);
    return { behind: [], stopped: rows.map((row) => [row.ordinal, ends.has(row) ? why : "dropped"]) };
  };
  // The question is the best value of `over`, so tuned settings at the leader's own value need not be told apart.
  if (contenders.every(({ value }) => value === leader?.value)) return ending(leader ? [leader] : [], "resolved");

  // Those with the fewest replications catch up first, which may settle it.
  const fewest = contenders.reduce((least, { count }) => Math.min(least, count), max);
  if (fewest === max) return ending(contenders, "max");
  const behind = contenders.filter(({ count }) => count === fewest);
  return { behind: behind.map(({ ordinal }) => [ordinal, fewest]), stopped: [] };
}
