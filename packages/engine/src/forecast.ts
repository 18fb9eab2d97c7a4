import type { SweepPlan } from "@hstar/client";
import type { Range } from "@hstar/store";
import { ESTIMATE_BYTES } from "@hstar/sweep";
import { findGaps } from "./gaps.ts";
import type { Prepared } from "./thread/prepare.ts";
import type { SurveyedCell } from "./thread/survey.ts";

/** Seconds on one core, beside the study's own; `npm run bench -- plan` checks them. */
const COSTS = {
  /** Starting the threads, and passing through each kind of task once. */
  start: 0.3,
  /** In a thread: describing a row and encoding its measures; summarising an estimate. */
  row: 1e-4,
  summary: 1.5e-7,
  /** In the database: writing a row twice; storing a new estimate; reading one back. */
  rowWrites: 2e-4,
  write: 1e-7,
  read: 1e-7,
};

/** A study prices a replication in warm code on a core of its own; a run also compiles, and shares caches and cores. */
const CROWDING = 1.3;

/** What is not stored yet, as shares of the whole sweep's replications, estimates and computing. */
export interface Lacking {
  readonly replications: number;
  readonly estimates: number;
  readonly seconds: number;
}

/** `stored` has an entry for each of the cells' keys in turn. */
export function lackingOf(cells: readonly SurveyedCell[], stored: readonly Range[][], replications: number): Lacking {
  const whole = { replications: 0, estimates: 0, seconds: 0 };
  const lacking = { ...whole };
  let position = 0;
  for (const { seconds, parts } of cells.filter(({ keys }) => keys.length > 0)) {
    const add = (sum: typeof whole, count: number, ofRows: readonly number[]): void => {
      sum.replications += count;
      sum.estimates += count * ofRows.length;
      for (const part of new Set(ofRows)) sum.seconds += count * seconds[part];
    };
    add(whole, replications, parts);
    for (const { count, rows } of findGaps([0, replications], stored.slice(position, position + parts.length))) {
      const ofRows = rows.map((row) => parts[row]);
      add(lacking, count, ofRows);
    }
    position += parts.length;
  }
  const share = (name: keyof Lacking): number => (whole[name] > 0 ? lacking[name] / whole[name] : 1);
  return { replications: share("replications"), estimates: share("estimates"), seconds: share("seconds") };
}

export interface Findings {
  readonly lacking: Lacking;
  /** Whether `lacking` comes from every cell. */
  readonly exact: boolean;
  /** Null if it could not be timed. */
  readonly theorySeconds: number | null;
}

export function forecast({ sweep, plan }: Prepared, findings: Findings, threads: number): SweepPlan {
  const { lacking, exact, theorySeconds } = findings;
  const { cells, rows, unrunnable, replications, estimates } = plan;
  const fresh = Math.round(estimates * lacking.estimates);
  const simulating = CROWDING * plan.cpuSeconds * lacking.seconds;
  const cpuSeconds = simulating + (theorySeconds ?? 0) + rows * COSTS.row + estimates * COSTS.summary;
  const storing = rows * COSTS.rowWrites + fresh * COSTS.write + estimates * COSTS.read;
  // A task is never less than one replication, or the theory of one cell.
  const busyThreads = Math.min(threads, Math.max(cells, replications));
  const untimed = "The theory failed or took too long in a trial, so the estimated time leaves it out.";
  return {
    name: sweep.name,
    study: sweep.study,
    cells,
    rows,
    unrunnable,
    replications,
    reusable: Math.round(replications * (1 - lacking.replications)),
    estimates,
    cpuSeconds,
    threads,
    seconds: COSTS.start + Math.max(storing, (cpuSeconds + storing) / busyThreads),
    storageBytes: plan.storageBytes - (estimates - fresh) * ESTIMATE_BYTES,
    exact: plan.exact && exact,
    notes: theorySeconds === null ? [...plan.notes, untimed] : plan.notes,
  };
}
