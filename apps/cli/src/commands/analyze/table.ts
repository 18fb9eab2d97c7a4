import type { Row, Table } from "@hstar/client";
import {
  decimalEntries,
  type Entry,
  notationFor,
  numberEntries,
  Rank,
  roundToDigits,
  roundToError,
  type ShownColumn,
  settingEntries,
  type View,
} from "@hstar/report";
import type { Analysis } from "@hstar/studies/analysis";
import type { Column } from "@hstar/study";

const MEASURES = ["td", "tdSe", "tdRobustSe", "mc", "mcSe", "pooling", "markovP", "detectableBias"];
const NEEDED = ["tdNeeded", "mcNeeded"];
const INTERVALS = ["tdLow", "tdHigh", "mcLow", "mcHigh"];
const PAGE_ROWS = 1000;
const LEAST_P = 0.001;

export function tableOf({ values, advantages }: Analysis, hasGap: boolean): Table {
  const columns: Column[] = [
    { name: "target", type: "text" },
    { name: "visitors", type: "integer" },
    // A count of trajectories needed can pass what an integer column holds.
    ...[...MEASURES, ...(hasGap ? NEEDED : []), ...INTERVALS].map((name) => ({ name, type: "number" as const })),
  ];
  const rows = [...values, ...advantages];
  const pageOf = (page: number): Row[] => rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
  return { columns, pages: Array.from({ length: Math.ceil(rows.length / PAGE_ROWS) }, (_, page) => pageOf(page)) };
}

export const pText = (p: number): string => (p < LEAST_P ? `<${LEAST_P}` : roundToDigits(p, 2, "fixed"));

/** An estimate with its standard error, and the ends of its interval to the same place. Null without an estimate. */
export function rounded(
  row: Row,
  estimator: "td" | "mc",
): { value: string; error: string | null; ends: string[] } | null {
  const [value, se, ...ends] = ["", "Se", "Low", "High"].map((suffix) => row[estimator + suffix] as number | null);
  if (value === null) return null;
  const notation = notationFor([Math.max(Math.abs(value), se ?? 0)]);
  const texts = se ? ends.map((end) => roundToError(end as number, se, notation).value) : [];
  return { ...roundToError(value, se, notation), ends: texts };
}

/** The estimates, and below them what qualifies them, since a line cannot hold both. */
export const showFindings: View["show"] = (rows) => {
  const wanted = (title: string, entries: readonly Entry[]): ShownColumn => ({
    title,
    rank: Rank.main,
    role: "wanted",
    entries,
  });
  const estimates = (["td", "mc"] as const).flatMap((estimator) => {
    const all = rows.map((row) => rounded(row, estimator));
    const title = estimator.toUpperCase();
    const measures = all.map((one): Entry => one && { kind: "measure", value: one.value, error: one.error });
    const intervals = all.map((one): Entry => {
      return one?.ends.length ? { kind: "text", text: one.ends.join(".."), ofNumbers: true } : null;
    });
    return [wanted(`${title} ± SE`, measures), wanted(`${title} 95%`, intervals)];
  });
  const chances = rows.map(({ markovP }): Entry => {
    if (typeof markovP !== "number") return null;
    return markovP < LEAST_P ? { kind: "text", text: pText(markovP) } : { kind: "number", text: pText(markovP) };
  });
  const target: ShownColumn = {
    title: "target",
    rank: Rank.essential,
    role: "key",
    entries: settingEntries(rows, "target"),
  };
  const checks = [
    wanted("TD robust SE", numberEntries(rows, "tdRobustSe", 2)),
    wanted("pooling", decimalEntries(rows, "pooling", 3)),
    wanted("Markov p", chances),
    wanted("detectable bias", numberEntries(rows, "detectableBias", 2)),
    wanted("TD needs", settingEntries(rows, "tdNeeded")),
    wanted("MC needs", settingEntries(rows, "mcNeeded")),
  ];
  return [[wanted("visitors", settingEntries(rows, "visitors")), ...estimates], checks]
    .map((columns) => columns.filter(({ entries }) => entries.some(Boolean)))
    .filter((columns) => columns.length > 0)
    .map((columns) => ({ constants: [], columns: [target, ...columns] }));
};
