// The title, and the lines under it that say what all the rows share.
import { numberIn, valueIn } from "../rows.ts";
import { counted } from "../text.ts";
import type { Figure } from "./figure.ts";
import { measureTitle } from "./measure.ts";
import { countOf, zippedWith } from "./settings.ts";
import { plain, settingText, symbolOf } from "./words.ts";

export function headingOf(figure: Figure): string {
  const { choice, channels } = figure;
  const axes = [channels.x, ...(channels.y ? [channels.y] : [])].map(symbolOf).join(" and ");
  return plain(choice.title ?? `${measureTitle(figure)} ${channels.y ? "over" : "against"} ${axes}`);
}

/** The setting as text, if the rows that have it agree on it. */
function shared({ rows }: Figure, name: string): string[] {
  const having = rows.filter((row) => valueIn(row, name) !== null);
  return countOf(having, [name]) === 1 ? [settingText(having[0], [name])] : [];
}

export function captionOf(figure: Figure): string {
  const { sweep, choice, channels, columns, rows } = figure;
  const { axes, targets, optimize, simulated } = sweep.layout;
  const names = columns.map(({ name }) => name);
  const options = names.slice(names.indexOf("estimator") + 1, names.indexOf("target"));
  const shown = [channels.x, channels.y, ...channels.color, ...channels.facet];
  const tuned = choice.table === "optimum" || choice.table === "profile" ? (optimize?.tune ?? []) : [];
  const given = [...Object.keys(sweep.spec.parameters ?? {}), ...axes];
  const fixed = ["estimator", ...options, ...given, ...(targets.length > 1 ? ["target"] : [])]
    .filter((name) => !shown.includes(name) && !tuned.includes(name))
    .flatMap((name) => shared(figure, name));

  const moving = zippedWith(sweep, channels.along).filter((name) => name !== channels.along && !shown.includes(name));
  const counts = new Set(rows.flatMap((row) => numberIn(row, "replications") ?? []));
  const parts = [
    fixed.join(", "),
    ...moving.map((name) => `${symbolOf(name)} changes with ${symbolOf(channels.x)}`),
    ...tuned.map((name) => `${symbolOf(name)} tuned`),
    ...(simulated && counts.size === 1 ? [counted([...counts][0], "replication")] : []),
  ];
  return parts.filter(Boolean).join("; ");
}

/** Breaks at spaces into lines of at most `length` characters, but keeps `a = 1` together. */
export function lines(text: string, length: number): string[] {
  const broken: string[] = [];
  for (const word of text.split(/(?<!=) (?!=)/)) {
    const last = broken.at(-1);
    if (last !== undefined && last.length + word.length < length) broken[broken.length - 1] = `${last} ${word}`;
    else broken.push(word);
  }
  return broken;
}
