import { hash } from "node:crypto";
import type { SourceFile } from "./module.ts";

/** What loading reports: an import, or a file's contents. */
export type Sighting =
  | { readonly parent: string; readonly specifier: string; readonly url: string }
  | { readonly url: string; readonly digest: string; readonly javascript?: string };

/** Line ends and a byte-order mark depend on the editor and the checkout, and change no number. */
export function normalised(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

export function digestOf(bytes: Buffer): string {
  // Latin-1 keeps every byte, also of a native addon.
  return hash("sha256", normalised(bytes.toString("latin1").replace(/^\xEF\xBB\xBF/, "")), "hex");
}

/** The files that have been loaded, and what each imports. */
export class Graph {
  readonly #files = new Map<string, { readonly digest: string; readonly javascript?: string }>();
  readonly #imports = new Map<string, Map<string, string>>();

  add(sighting: Sighting): void {
    if ("digest" in sighting) return void this.#files.set(sighting.url, sighting);
    const { parent, specifier, url } = sighting;
    this.#imports.set(parent, (this.#imports.get(parent) ?? new Map()).set(specifier, url));
  }

  has(url: string): boolean {
    return this.#files.has(url);
  }

  #importsOf(url: string): string[] {
    return [...(this.#imports.get(url) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, imported]) => imported);
  }

  /** In an order that depends neither on where the files lie nor on which was read first. */
  #reachedFrom(entry: string): string[] {
    const reached = new Set([entry]);
    for (const url of reached) for (const imported of this.#importsOf(url)) reached.add(imported);
    return [...reached];
  }

  hashFrom(entry: string): string {
    const places = new Map(this.#reachedFrom(entry).map((url, place) => [url, place]));
    const nodes = [...places.keys()].map((url) => {
      const file = this.#files.get(url);
      if (!file) throw new Error(`Its import of ${url} had not finished. Import it statically, or await it.`);
      return [file.digest, this.#importsOf(url).map((imported) => places.get(imported))];
    });
    return hash("sha256", JSON.stringify(nodes), "hex");
  }

  ownFilesFrom(entry: string): Record<string, SourceFile> {
    const own = this.#reachedFrom(entry).flatMap((url) => {
      const { digest = "", javascript } = this.#files.get(url) ?? {};
      return javascript === undefined ? [] : [[url, { javascript, digest }] as const];
    });
    return Object.fromEntries(own);
  }
}
