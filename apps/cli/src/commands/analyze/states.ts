// The options that name states. A name may hold any character, the separator included.
import { plainName } from "@hstar/data";
import { show } from "@hstar/studies/analysis";
import { HstarError } from "@hstar/study";
import { closest } from "fastest-levenshtein";

type Pair = readonly [string, string];

interface Form {
  readonly flag: string;
  readonly separator: string;
  readonly usage: string;
  /** How many sides, from the left, must be states. */
  readonly states: number;
}

const COMPARE: Form = { flag: "--compare", separator: ",", usage: "A,B", states: 2 };
const RELABEL: Form = { flag: "--relabel", separator: "=", usage: "OLD=NEW", states: 1 };

const refusal = (message: string, remedy: string): HstarError =>
  new HstarError({ code: "bad_arguments", message, remedy });

/** As typed if that is a state; else without the spaces and CSV quotes around it. */
function nameOf(side: string, known: ReadonlySet<string>): string {
  if (known.has(side)) return side;
  const text = plainName(side.trim());
  return /^".*"$/s.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

/** Splits at the one separator that leaves states where they are due. */
function pairOf(text: string, { flag, separator, usage, states }: Form, known: ReadonlySet<string>): Pair {
  const given = `${flag} ${show(text)}`;
  const readings = [...text.matchAll(new RegExp(separator, "g"))]
    .map(({ index }): Pair => [nameOf(text.slice(0, index), known), nameOf(text.slice(index + 1), known)])
    .filter((pair) => !pair.includes(""));
  if (readings.length === 0) throw refusal(`${given} does not give two names.`, `Write it as ${flag} ${usage}.`);
  const unknown = readings.map((pair) => pair.slice(0, states).filter((name) => !known.has(name)));
  const valid = readings.filter((_, i) => unknown[i].length === 0);
  if (valid.length === 1) return valid[0];
  if (valid.length > 1) {
    const [one, two] = valid.map((pair) => pair.map(show).join(" and "));
    const quoted = valid[0].map(show).join(separator);
    throw refusal(`${given} could mean ${one}, or ${two}.`, `Quote the names, as in ${flag} '${quoted}'.`);
  }
  const [name] = unknown.reduce((fewest, names) => (names.length < fewest.length ? names : fewest));
  throw new HstarError({
    code: "unknown_state",
    message: `${flag} names ${show(name)}, which is not a state.`,
    remedy: `The nearest is ${show(closest(name, [...known]))}.`,
  });
}

export function labelsOf(texts: readonly string[], names: readonly string[]): Map<string, string> {
  const known = new Set(names);
  const labels = new Map<string, string>();
  for (const [old, label] of texts.map((text) => pairOf(text, RELABEL, known))) {
    const earlier = labels.get(old) ?? label;
    if (earlier !== label) {
      throw refusal(`--relabel gives ${show(old)} two names, ${show(earlier)} and ${show(label)}.`, "Leave one out.");
    }
    labels.set(old, label);
  }
  return labels;
}

/** Places in `names`, each pair once. */
export function comparisonsOf(texts: readonly string[], names: readonly string[]): [number, number][] {
  const known = new Set(names);
  const pairs = texts.map((text): [string, [number, number]] => {
    const [a, b] = pairOf(text, COMPARE, known).map((name) => names.indexOf(name));
    if (a === b) throw refusal(`--compare ${show(text)} compares a state with itself.`, "Name two different states.");
    return [`${a},${b}`, [a, b]];
  });
  return [...new Map(pairs).values()];
}
