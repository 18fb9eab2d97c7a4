import { HstarError, type Json, type ModelLimits, type Path } from "@hstar/study";

const SHOWN_LENGTH = 80;

/** A user's name or value as a message shows it: quoted, short, and with control characters escaped. */
export function show(value: Json | undefined): string {
  if (value === undefined || value === null) return "an empty value";
  const text = typeof value === "number" ? String(value) : JSON.stringify(value);
  const short = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}...` : text;
  return short.replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function invalid(path: Path, message: string, remedy: string): HstarError {
  return new HstarError({ code: "invalid_sweep", message, remedy, path });
}

export function checkLimit(name: "states" | "transitions", count: number, limits: ModelLimits, path?: Path): void {
  if (count <= limits[name]) return;
  const [found, limit] = [count, limits[name]].map((n) => n.toLocaleString("en-US"));
  throw new HstarError({
    code: "over_limit",
    message: `This process has ${found} ${name}; the limit is ${limit} (HSTAR_MAX_${name.toUpperCase()}).`,
    remedy: "Use a smaller process.",
    ...(path && { path }),
  });
}

export function isMap(value: Json | undefined): value is Readonly<Record<string, Json>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A file keeps `1.0` as written in a key, but reads it as the number 1 in `from` or `to`. */
export function quotingRemedy(name: string, isKnown: (name: string) => boolean): string | undefined {
  const read = String(Number(name));
  if (name.trim() === "" || read === "NaN" || !isKnown(read)) return undefined;
  return `Without quotes, ${name.trim()} in \`from\` or \`to\` is a number, and names the state ${show(read)}. Write ${show(name)} there.`;
}
