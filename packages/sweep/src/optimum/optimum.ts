import type { Scalar, Study, TheoryOptimum } from "@hstar/study";
import { resolveCell } from "../design/index.ts";
import type { Design } from "../design/types.ts";
import { NO_LIMITS } from "../limits.ts";
import { chanceOfBest, decide, type Entry, tiesOf } from "./contest.ts";
import type { Groups } from "./groups.ts";

export interface GroupOptimum {
  /** The ordinal of the winning results row. */
  readonly winner: number;
  readonly columns: Record<string, Scalar | readonly Scalar[] | undefined>;
  /** The ordinals of the best row at each value of `over`. */
  readonly profile: readonly number[];
}

/** The columns that a contest needs of each results row, in the order in which `optimumOf` expects them. */
export function contestColumns({ optimize, replications }: Design): string[] {
  if (!optimize) return [];
  return ["status", optimize.over, replications > 0 ? optimize.by : "theoryMse", `${optimize.by}Se`];
}

/** The least of the theory's optima over the tuned settings; `ordinals` holds a row of each. */
function theoryOptimum(design: Design, study: Study, over: string, ordinals: readonly number[]): TheoryOptimum | null {
  let best: TheoryOptimum | null = null;
  for (const ordinal of ordinals) {
    const cell = resolveCell(design, study, Math.floor(ordinal / design.rowsPerCell), NO_LIMITS);
    const row = cell?.rows.find((candidate) => candidate.ordinal === ordinal);
    if (!cell || !row) continue;
    const [variant, target] = [design.variants[row.variant], cell.targets[row.target]];
    const found = study.theoryOptimum?.({ parameters: cell.parameters, variant, target, over });
    if (found && (!best || found.mse < best.mse)) best = found;
  }
  return best;
}

const numberOrNull = (stored: Scalar): number | null => (stored === null ? null : Number(stored));

/** `read` gives a row's `contestColumns`, or null if its cell is excluded. Null if none of the group's rows competes. */
export function optimumOf(
  design: Design,
  study: Study,
  groups: Groups,
  group: number,
  read: (ordinal: number) => readonly Scalar[] | null,
): GroupOptimum | null {
  const curves = groups.curves(group).map((ordinals) =>
    ordinals.flatMap((ordinal): Entry[] => {
      const [status, value, measure, se] = read(ordinal) ?? [];
      if ((status !== "ok" && status !== "failed") || typeof value !== "number") return [];
      return [{ ordinal, value, measure: numberOrNull(measure), se: numberOrNull(se) }];
    }),
  );
  const verdict = decide(curves.flat());
  if (!verdict || !design.optimize) return null;

  const { winner, bracketLow, bracketHigh, edge, profile } = verdict;
  const firsts = curves.flatMap((curve) => curve.slice(0, 1).map(({ ordinal }) => ordinal));
  const theory = groups.overIsFree ? theoryOptimum(design, study, design.optimize.over, firsts) : null;
  const simulated = design.replications > 0;
  return {
    winner: winner.ordinal,
    profile: profile.map(({ ordinal }) => ordinal),
    columns: {
      bracketLow,
      bracketHigh,
      ties: simulated ? tiesOf(verdict) : [],
      pBest: simulated ? chanceOfBest(verdict) : null,
      edge,
      theoryOptimum: theory?.value,
      theoryOptimumMse: theory?.mse,
      theoryEdge: theory?.edge,
    },
  };
}
