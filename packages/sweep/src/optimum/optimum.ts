import { canonicalJson } from "@hstar/numerics";
import type { Scalar, Study, TheoryOptimum } from "@hstar/study";
import { resolveCell } from "../design/cell.ts";
import type { Design } from "../design/types.ts";
import { NO_LIMITS } from "../limits.ts";
import { chanceOfBest, decide, type Entry, tiesOf } from "./contest.ts";
import type { Groups } from "./groups.ts";

interface GroupOptimum {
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

/** The curves along an option, for which `Groups` gives each variant a curve of its own. */
function joinAlong(design: Design, option: string, curves: readonly Entry[][]): Entry[][] {
  const joined = new Map<string, Entry[]>();
  for (const entry of curves.flat()) {
    const { options } = design.variants[Math.floor((entry.ordinal % design.rowsPerCell) / design.targetNames.length)];
    const key = canonicalJson([Math.floor(entry.ordinal / design.rowsPerCell), { ...options, [option]: null }]);
    const curve = joined.get(key) ?? [];
    joined.set(key, curve);
    curve.push(entry);
  }
  return [...joined.values()];
}

/** The least of the theory's optima over the tuned settings, each of which has a curve. */
function theoryOptimum(design: Design, study: Study, over: string, curves: readonly Entry[][]): TheoryOptimum | null {
  let best: TheoryOptimum | null = null;
  for (const curve of curves.filter(({ length }) => length > 0)) {
    const [{ ordinal }] = curve;
    const cell = resolveCell(design, study, Math.floor(ordinal / design.rowsPerCell), NO_LIMITS);
    const row = cell?.rows.find((candidate) => candidate.ordinal === ordinal);
    if (!cell || !row) continue;
    const [variant, target] = [design.variants[row.variant], cell.targets[row.target]];
    const values = curve.map(({ value }) => value);
    const found = study.theoryOptimum?.({ parameters: cell.parameters, variant, target, over, values });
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
  const { over } = design.optimize;
  const free = design.variedOptions.includes(over) ? joinAlong(design, over, curves) : groups.overIsFree ? curves : [];
  const theory = theoryOptimum(design, study, over, free);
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
