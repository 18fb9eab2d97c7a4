import type { Json, Path } from "@hstar/study";
import type { Limits } from "../limits.ts";
import { atOffset, duplicateKey, notFinite, type Source, tooDeep } from "./source.ts";

/** Adds to what `JSON.parse` made of `text` the things that it does not do: places, duplicate keys and depth. */
export function jsonSource(text: string, value: Json, limits: Limits): Source {
  const keysAtDepth: Set<string | number | undefined>[] = [];
  walk(text, (path, token, offset, isKey) => {
    if (isKey) {
      const keys = keysAtDepth[path.length - 1];
      if (keys.has(path.at(-1))) throw atOffset(duplicateKey([...path]), text, offset);
      keys.add(path.at(-1));
    } else if (token === "{" || token === "[") {
      if (path.length >= limits.depth) throw atOffset(tooDeep(limits), text, offset);
      if (token === "{") keysAtDepth[path.length] = new Set();
    } else if (Math.abs(Number(token)) === Infinity) {
      throw atOffset(notFinite([...path], token), text, offset);
    }
  });
  return { value, offsetOf: (path) => offsetOf(text, path) };
}

function offsetOf(text: string, wanted: Path): number {
  let deepest = -1;
  let found = 0;
  walk(text, (path, _token, offset) => {
    if (path.length > deepest && path.every((step, i) => step === wanted[i])) {
      deepest = path.length;
      found = offset;
    }
  });
  return found;
}

/** Visits each key, and the first token of each value, of valid JSON. `path` is reused between visits. */
function walk(text: string, visit: (path: Path, token: string, offset: number, isKey: boolean) => void): void {
  const path: (string | number)[] = [];
  let previous = "";
  const starts = /["{}[\],]|[\w.+-]+/g;
  for (let match = starts.exec(text); match !== null; match = starts.exec(text)) {
    const { index } = match;
    if (match[0] === '"') starts.lastIndex = stringEnd(text, index);
    const token = text.slice(index, starts.lastIndex);
    const last = path.length - 1;
    const step = path[last];
    if (token === "}" || token === "]") {
      path.pop();
    } else if (token === ",") {
      if (typeof step === "number") path[last] = step + 1;
    } else if (typeof step === "string" && (previous === "{" || previous === ",")) {
      path[last] = token.includes("\\") ? JSON.parse(token) : token.slice(1, -1);
      visit(path, token, index, true);
    } else {
      visit(path, token, index, false);
      if (token === "{") path.push("");
      if (token === "[") path.push(0);
    }
    previous = token;
  }
}

/** A regular expression would overflow the stack on a string of a million escapes. */
function stringEnd(text: string, start: number): number {
  let i = start + 1;
  while (text[i] !== '"') i += text[i] === "\\" ? 2 : 1;
  return i + 1;
}
