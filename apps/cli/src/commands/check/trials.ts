import { type Compute, call, type Prepared, type TrialInput, type TrialRow } from "@hstar/engine";
import { settingsText } from "@hstar/report/describe";
import { NO_LIMITS } from "@hstar/sweep/limits";

/** What was tried, and the fault that it showed, if any. */
export type Finding = readonly [label: string, fault: string | null];

/** A trial grows until it lasts this long or has this many replications a cell, so that rare events show too. */
const TRIAL_SECONDS = 0.25;
const MOST_REPLICATIONS = 4096;

const STATE = "Look for a variable outside the functions that keeps a value from one call to the next.";
const OUTSIDE = "Draw only from `random`, not from Math.random or the clock, and keep no state between calls.";

function difference(first: readonly TrialRow[], second: readonly TrialRow[], advice: string): string | null {
  if (first.length !== second.length) return `Other cells could run the second time. ${advice}`;
  for (const [i, { estimator, parameters, estimates, theory }] of first.entries()) {
    const row = `${estimator}${settingsText(parameters)}`;
    const other = second[i].estimates;
    const k = estimates.findIndex((value, k) => !Object.is(value, other[k]));
    if (k >= 0) return `Replication ${k} of ${row} gave ${estimates[k]}, and then ${other[k]}. ${advice}`;
    if (theory !== second[i].theory) return `The truth or theory of ${row} changed. ${advice}`;
  }
  return null;
}

/** One estimator may well be a constant, but not all of them. */
function streamFault(first: readonly TrialRow[], reseeded: readonly TrialRow[]): string | null {
  const advice = "Draw the data from the `random` that simulate is given.";
  const count = first[0].estimates.length;
  if (difference(first, reseeded, "") === null) return `Two seeds gave the same ${count} replications. ${advice}`;
  const varies = ({ estimates }: TrialRow): boolean => estimates.some((value) => !Object.is(value, estimates[0]));
  return [...first, ...reseeded].some(varies) ? null : `All ${count} replications of a seed are alike. ${advice}`;
}

function shapeFault(rows: readonly TrialRow[]): string | null {
  const defined = new Set(rows.filter(({ estimates }) => !estimates.every(Number.isNaN)).map((row) => row.estimator));
  const empty = rows.find(({ estimator }) => !defined.has(estimator));
  return empty
    ? `Every estimate of ${empty.estimator} is NaN. Look for a misspelt name or an index out of range.`
    : null;
}

/** Compares a study with itself. Neither child process has run any of it yet. */
export async function runTrials(
  { sweep: { spec, fingerprint }, plan: { cells } }: Prepared,
  [one, another]: readonly [Compute, Compute],
  options: Parameters<typeof call>[3],
): Promise<Finding[]> {
  const sweep = { id: "check", spec, fingerprint, limits: NO_LIMITS };
  const run = (child: Compute, count: number, manner: TrialInput["manner"], seed = 1) =>
    call(child, "trial", { sweep, cells, seed, count, manner }, options);

  let count = 4;
  while (count < MOST_REPLICATIONS && (await run(one, count, "whole")).seconds < TRIAL_SECONDS) count *= 4;
  const rowsOf = async (child: Compute, manner: TrialInput["manner"], seed?: number): Promise<TrialRow[]> =>
    (await run(child, count, manner, seed)).output;
  const first = await rowsOf(one, "whole");
  const shape: Finding = ["shape", shapeFault(first)];
  const twice = difference(first, await rowsOf(one, "whole"), OUTSIDE);
  // The other comparisons would only show the same fault again.
  if (twice !== null) return [shape, ["one seed twice", twice]];
  return [
    shape,
    ["one seed twice", null],
    ["split, in a new process", difference(first, await rowsOf(another, "split"), OUTSIDE)],
    ["each estimator alone", difference(first, await rowsOf(one, "alone"), STATE)],
    ["two seeds", streamFault(first, await rowsOf(one, "whole", 2))],
  ];
}
