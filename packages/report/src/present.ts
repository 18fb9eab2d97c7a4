import type { Layout, Row, TableName } from "@hstar/client";
import type { Column } from "@hstar/study";
import { numberIn, reasonOf, TROUBLE, valueIn } from "./rows.ts";
import {
  type Entry,
  measureEntries,
  numberEntries,
  Rank,
  rangeEntries,
  type ShownColumn,
  settingEntries,
  textEntry,
  twoDecimalEntries,
} from "./shown.ts";

export interface Subject {
  readonly table: TableName;
  readonly layout: Layout;
}

/** The columns that matter, rounded for a reader, in no particular format. */
export interface Presentation {
  /** What every row has in common. */
  readonly constants: readonly { readonly name: string; readonly text: string }[];
  readonly columns: readonly ShownColumn[];
}

const THEORY_DIGITS = 3;
const ESTIMATE_DIGITS = 6;
const MEASURE_TITLES = { mse: "MSE", medianAbsError: "median |error|" } as const;

export function present(subject: Subject, columns: readonly Column[], rows: readonly Row[]): Presentation {
  const { constants, columns: settings } = presentSettings(subject, columns, rows);
  const { table, layout } = subject;
  const body =
    table === "replications"
      ? estimateColumns(rows)
      : [
          ...(table === "optimum" ? winnerColumns(layout, rows) : []),
          ...measureColumns(layout, rows),
          ...(table === "optimum" ? slopeColumns(rows) : detailColumns(layout, rows)),
          ...troubleColumns(rows),
        ];
  return { constants, columns: [...settings, ...body].filter(({ entries }) => entries.some(Boolean)) };
}

function shown(title: string, rank: number, entries: readonly Entry[]): ShownColumn {
  return { title, rank, entries };
}

/** The columns that say what a row is, which run up to `target`: in the heading if constant, else in the table. */
function presentSettings({ table, layout }: Subject, columns: readonly Column[], rows: readonly Row[]): Presentation {
  const { optimize } = layout;
  const names = columns.map(({ name }) => name);
  const keys = new Set([...layout.axes, "estimator", ...layout.options, "target"]);
  const settings = names.slice(0, names.indexOf("target") + 1);
  const order = new Set([...layout.axes, ...settings, ...keys]);
  order.delete("sweep");
  if (table === "optimum" && optimize) {
    order.delete(optimize.over);
    order.delete(optimize.axis);
  }
  if (layout.simulated) order.add("replications");

  const constants: { name: string; text: string }[] = [];
  const varying: ShownColumn[] = [];
  for (const name of order) {
    // A row that did not run has no count, and an estimator has no value for another's option.
    const telling = rows.filter(
      (row) => keys.has(name) || (valueIn(row, name) !== null && (name !== "replications" || !reasonOf(row))),
    );
    if (new Set(telling.map((row) => valueIn(row, name))).size > 1) {
      const rank = keys.has(name) ? Rank.essential : name === optimize?.over ? Rank.main + 8 : Rank.extra + 8;
      varying.push(shown(name, rank, settingEntries(rows, name)));
      continue;
    }
    const [entry] = settingEntries(telling.slice(0, 1), name);
    if (entry && entry.kind !== "measure") constants.push({ name, text: entry.text });
  }
  return { constants, columns: varying };
}

function winnerColumns({ optimize }: Layout, rows: readonly Row[]): ShownColumn[] {
  if (!optimize) return [];
  const { over } = optimize;
  const bracket = rangeEntries(settingEntries(rows, "bracketLow"), settingEntries(rows, "bracketHigh"));
  return [
    shown(`${over}*`, Rank.essential, settingEntries(rows, over)),
    shown("edge", Rank.main + 1, settingEntries(rows, "edge")),
    shown("ties", Rank.main + 6, settingEntries(rows, "ties")),
    shown("bracket", Rank.extra + 6, bracket),
    shown("pBest", Rank.extra + 7, twoDecimalEntries(rows, "pBest")),
    shown(`theory ${over}*`, Rank.main + 2, numberEntries(rows, "theoryOptimum", THEORY_DIGITS)),
    shown("theory edge", Rank.extra + 5, settingEntries(rows, "theoryEdge")),
  ];
}

function measureColumns(layout: Layout, rows: readonly Row[]): ShownColumn[] {
  const by = layout.optimize?.by ?? "mse";
  const theory = shown("theory MSE", Rank.main + 5, numberEntries(rows, "theoryMse", THEORY_DIGITS));
  if (!layout.simulated) return withStatus({ ...theory, rank: Rank.essential }, rows);
  return [
    ...withStatus(shown(MEASURE_TITLES[by], Rank.essential, measureEntries(rows, by)), rows),
    ...(by === "mse" ? [] : [shown("MSE", Rank.main, measureEntries(rows, "mse"))]),
    theory,
    shown("MSE ratio", Rank.main + 4, measureEntries(rows, "mseRatio")),
  ];
}

/** A row that did not run shows its status in place of the measure, which saves a column. */
function withStatus(measure: ShownColumn, rows: readonly Row[]): ShownColumn[] {
  const reasons = rows.map((row) => textEntry(reasonOf(row)));
  if (reasons.some((reason, i) => reason && measure.entries[i])) {
    return [shown("status", Rank.essential, settingEntries(rows, "status")), measure];
  }
  return [{ ...measure, entries: measure.entries.map((entry, i) => entry ?? reasons[i]) }];
}

function detailColumns({ simulated }: Layout, rows: readonly Row[]): ShownColumn[] {
  const ratio = shown("theory ratio", Rank.extra + 7, numberEntries(rows, "theoryMseRatio", THEORY_DIGITS));
  const truth = shown("truth", Rank.extra + 2, numberEntries(rows, "truth", THEORY_DIGITS + 1));
  if (!simulated) {
    return [
      ratio,
      shown("theory bias", Rank.extra + 4, numberEntries(rows, "theoryBias", THEORY_DIGITS)),
      shown("theory variance", Rank.extra + 3, numberEntries(rows, "theoryVariance", THEORY_DIGITS)),
      truth,
    ];
  }
  const signMatters = rows.some((row) => numberIn(row, "wrongSign"));
  return [
    ratio,
    shown("bias", Rank.extra + 4, measureEntries(rows, "bias")),
    ...(signMatters ? [shown("wrong sign", Rank.extra + 3, measureEntries(rows, "wrongSign"))] : []),
    truth,
    shown("stopped", Rank.extra + 5, settingEntries(rows, "stopped")),
  ];
}

function slopeColumns(rows: readonly Row[]): ShownColumn[] {
  const twoDecimals = (name: string): Entry[] => twoDecimalEntries(rows, name);
  return [
    shown("slope", Rank.extra + 3, twoDecimals("slope")),
    shown("slope range", Rank.extra + 1, rangeEntries(twoDecimals("slopeLow"), twoDecimals("slopeHigh"))),
    shown("theory slope", Rank.extra + 2, twoDecimals("theorySlope")),
  ];
}

function troubleColumns(rows: readonly Row[]): ShownColumn[] {
  return TROUBLE.filter((name) => rows.some((row) => numberIn(row, name))).map((name) =>
    shown(name, Rank.main + 7, settingEntries(rows, name)),
  );
}

function estimateColumns(rows: readonly Row[]): ShownColumn[] {
  const allOk = rows.every((row) => row.outcome === "ok");
  return [
    shown("replication", Rank.essential, settingEntries(rows, "replication")),
    shown("estimate", Rank.essential, numberEntries(rows, "estimate", ESTIMATE_DIGITS)),
    ...(allOk ? [] : [shown("outcome", Rank.essential, settingEntries(rows, "outcome"))]),
  ];
}
