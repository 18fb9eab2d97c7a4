// Node's module hooks. They run in a thread of their own, and report all that a user's module imports.
import { readFileSync } from "node:fs";
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { digestOf, normalised, type Sighting } from "./graph.ts";
import type { SourceFile } from "./module.ts";

export interface HookData {
  readonly entries: readonly string[];
  /** Served in place of what is on disk. */
  readonly files: Readonly<Record<string, SourceFile>>;
  /** The URL of `hstar/study`. */
  readonly library: string;
  readonly port: MessagePort;
}

const RELATIVE = /^(\.{0,2}\/|file:)/;
const COMPILED = [".js", ".mjs", ".ts", ".mts", ".json"];

let data: HookData;
/** The entries and all that they import; and of those, what is reached by paths alone and so is no package. */
const reached = new Set<string>();
const own = new Set<string>();

const report = (sighting: Sighting): void => data.port.postMessage(sighting);

export const initialize: InitializeHook<HookData> = (given) => {
  data = given;
  for (const url of given.entries) for (const set of [reached, own]) set.add(url);
};

/** TypeScript is imported by the name of its output, or with no extension. */
function spellingsOf(specifier: string): string[] {
  const endings = [".ts", ".js", "/index.ts", "/index.js"];
  return [specifier, specifier.replace(/\.(m?)js$/, ".$1ts"), ...endings.map((ending) => specifier + ending)];
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const { parentURL: parent = "" } = context;
  if (!reached.has(parent)) return next(specifier, context);
  // Always the running hstar's, whether or not another lies in a node_modules folder nearby.
  if (specifier === "hstar/study") return { url: data.library, shortCircuit: true };
  const isOwn = own.has(parent) && RELATIVE.test(specifier);
  let failure: unknown;
  for (const spelling of isOwn ? spellingsOf(specifier) : [specifier]) {
    try {
      const resolved = await next(spelling, context);
      const { url } = resolved;
      if (!url.startsWith("file:")) return resolved;
      reached.add(url);
      if (isOwn) own.add(url);
      report({ parent, specifier, url });
      return resolved;
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
};

async function compiled(url: string, bytes: Buffer): Promise<string | null> {
  const extension = extname(fileURLToPath(url));
  if (!COMPILED.includes(extension) || !(own.has(url) || extension.endsWith("ts"))) return null;
  const { compile } = await import("./compile.ts");
  try {
    return compile(normalised(bytes.toString()), extension);
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    const refusal = new SyntaxError(`${message.replace(/ \(\d+:\d+\)$/, "")}.`);
    refusal.stack = `${url}:${loc?.line ?? 1}`;
    throw refusal;
  }
}

export const load: LoadHook = async (url, context, next) => {
  if (!reached.has(url)) return next(url, context);
  let file = data.files[url];
  if (!file) {
    const bytes = readFileSync(new URL(url));
    const javascript = await compiled(url, bytes);
    if (javascript === null) {
      const loaded = await next(url, context);
      report({ url, digest: digestOf(loaded.source instanceof Buffer ? loaded.source : bytes) });
      return loaded;
    }
    file = { javascript, digest: digestOf(bytes) };
  }
  report({ url, ...file });
  return { format: "module", source: file.javascript, shortCircuit: true };
};
