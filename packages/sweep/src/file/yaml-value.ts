import type { HstarError, Json, Path } from "@hstar/study";
import { isAlias, isMap, isScalar, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { type Limits, overLimit } from "../limits.ts";
import { invalid, show } from "../refusals.ts";
import { isRecord } from "../values.ts";
import { atOffset, duplicateKey, notFinite, tooDeep } from "./source.ts";

interface Walk {
  readonly text: string;
  readonly limits: Limits;
  readonly anchors: Map<string, Measured>;
}

/** An alias shares its anchor's value, so what it would expand to is known without expanding it. */
interface Measured {
  readonly value: Json;
  readonly bytes: number;
  readonly depth: number;
}

/** Turns YAML nodes into JSON values, in time linear in the text. */
export function yamlValue(root: ParsedNode | null, text: string, limits: Limits): Json {
  return convert(root, [], { text, limits, anchors: new Map() }).value;
}

function convert(node: ParsedNode | null, path: Path, walk: Walk): Measured {
  if (node === null) return { value: null, bytes: 4, depth: 0 };
  const result = convertNode(node, path, walk);
  if (path.length + result.depth > walk.limits.depth) throw at(node, walk, tooDeep(walk.limits));
  if (result.bytes > walk.limits.jsonBytes) {
    const error = overLimit("jsonBytes", walk.limits, {
      found: "With its aliases written out, this file has too many bytes",
      remedy: "Repeat less through aliases.",
    });
    throw at(node, walk, error);
  }
  if (node.anchor) walk.anchors.set(node.anchor, result);
  return result;
}

function convertNode(node: ParsedNode, path: Path, walk: Walk): Measured {
  if (isAlias(node)) {
    const anchored = walk.anchors.get(node.source);
    if (anchored) return anchored;
    const message = `The alias ${show(node.source)} has no complete anchor before it.`;
    throw at(node, walk, invalid(path, message, "Define it first with &, or put text that starts with * in quotes."));
  }
  if (isScalar(node)) {
    const value = node.value as Json;
    if (typeof value === "number" && !Number.isFinite(value)) throw at(node, walk, notFinite(path, node.source));
    return { value, bytes: node.source.length, depth: 0 };
  }
  return isMap(node) ? convertMap(node, path, walk) : convertList(node, path, walk);
}

function convertList(node: YAMLSeq.Parsed, path: Path, walk: Walk): Measured {
  const items = node.items.map((item, i) => convert(item, [...path, i], walk));
  const value = items.map((item) => item.value);
  if (node.flow && value.every((item) => typeof item === "number")) {
    const number = numberWithComma(walk.text.slice(node.range[0] + 1, node.range[1] - 1));
    if (number) throw at(node, walk, ambiguousComma(path, number));
  }
  return collection(value, items, 0);
}

function convertMap(node: YAMLMap.Parsed, path: Path, walk: Walk): Measured {
  const entries = new Map<string, Json>();
  const children: Measured[] = [];
  let keyBytes = 0;
  for (const pair of node.items) {
    const key = isScalar(pair.key) ? String(pair.key.value) : "";
    if (entries.has(key)) throw at(pair.key, walk, duplicateKey([...path, key]));
    if (node.flow && pair.value === null && /^\d/.test(key)) {
      const whole = /-?\d+,$/.exec(walk.text.slice(Math.max(0, pair.key.range[0] - 20), pair.key.range[0]));
      if (whole) throw at(pair.key, walk, ambiguousComma([...path, ...[...entries.keys()].slice(-1)], whole[0] + key));
    }
    const child = convert(pair.value, [...path, key], walk);
    entries.set(key, child.value);
    children.push(child);
    keyBytes += key.length + 3;
  }
  return collection(Object.fromEntries(withMerges(entries)), children, keyBytes);
}

/** `<<: *anchor` brings in the keys that the map does not give itself. */
function withMerges(entries: Map<string, Json>): Map<string, Json> {
  const merged = entries.get("<<");
  const maps: readonly unknown[] = Array.isArray(merged) ? merged : [merged];
  if (!maps.every(isRecord)) return entries;
  const result = new Map<string, Json>();
  for (const [key, value] of entries) {
    if (key !== "<<") result.set(key, value);
    else for (const [name, item] of maps.flatMap(Object.entries)) if (!result.has(name)) result.set(name, item);
  }
  return result;
}

function collection(value: Json, children: readonly Measured[], keyBytes: number): Measured {
  return {
    value,
    bytes: children.reduce((sum, child) => sum + child.bytes + 1, keyBytes + 2),
    depth: 1 + children.reduce((most, child) => Math.max(most, child.depth), 0),
  };
}

/**
 * In `[0,5, 0,9]` and `[1,024]` YAML sees more numbers than the writer did. `[1,2,5]` is an ordinary list: it takes
 * a leading zero, or spaces after some commas only, to give the other reading away.
 */
function numberWithComma(list: string): string | undefined {
  const words = list.trim().split(/,\s+/);
  const couldBeOne = (word: string): boolean => /^-?(\d+,\d+(e[+-]?\d+)?|\d{1,3}(,\d{3})+)$/i.test(word);
  const padded = words.find((word) => /\d,0\d/.test(word));
  if (padded) return padded;
  const tight = words.filter((word) => word.includes(","));
  const isWrapped = list.includes("\n") && !/, +\S/.test(list);
  return words.length > 1 && !isWrapped && tight.every(couldBeOne) ? tight[0] : undefined;
}

function ambiguousComma(path: Path, number: string): HstarError {
  return invalid(
    path,
    `${show(number)} could be one number with a comma in it, or several.`,
    "Write decimals with a point (0.9) and thousands with no separator (4096); put a space after a comma between values.",
  );
}

function at(node: ParsedNode, walk: Walk, error: HstarError): HstarError {
  return atOffset(error, walk.text, node.range[0]);
}
