import type { Layout, Row } from "@hstar/client";
import type { Column } from "@hstar/study";
import { numberIn } from "./rows.ts";
import { type Entry, measureEntries, numberEntries, Rank, type ShownColumn, settingEntries, shown } from "./shown.ts";

const DIGITS = 6;

/** Exactly these columns, under their own names, with `xSe` folded into `x` when both are there. */
export function chosenColumns(columns: readonly Column[], rows: readonly Row[], layout?: Layout): ShownColumn[] {
  const measures = columns.filter(({ type }) => type === "number").map(({ name }) => name);
  const folded = measures.filter((name) => measures.includes(`${name}Se`));
  const settings = layout ? [...layout.axes, ...layout.options, layout.optimize?.over] : [];
  const isShort = (x: number | null): boolean => !x || Number(x.toPrecision(DIGITS)) === x;

  const entriesOf = ({ name, type }: Column): Entry[] => {
    if (folded.includes(name)) return measureEntries(rows, name);
    const isSetting = type !== "number" || settings.includes(name) || rows.every((row) => isShort(numberIn(row, name)));
    return isSetting ? settingEntries(rows, name) : numberEntries(rows, name, name === "estimate" ? DIGITS : 4);
  };
  return columns
    .filter(({ name }) => !folded.some((measure) => name === `${measure}Se`))
    .map((column) => shown(column.name, Rank.essential, entriesOf(column)));
}
