import { readFileSync } from "node:fs";
import { createRequire, isBuiltin, Module, register } from "node:module";
import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { assets } from "../host/assets.ts";
import { digestOf, Graph } from "./graph.ts";
import type { HookData } from "./hooks.ts";
import type { StudyModule } from "./module.ts";

/** Imports users' modules into this thread, and keeps the graph of all the code that they bring. One to a thread. */
export class Importer {
  readonly graph = new Graph();
  readonly #channel = new MessageChannel();
  #importing = false;

  constructor(modules: readonly StudyModule[]) {
    const data: HookData = {
      entries: modules.map(({ url }) => url),
      files: Object.assign({}, ...modules.map(({ files }) => files)),
      library: assets.studyLibrary,
      port: this.#channel.port2,
    };
    register(assets.moduleHooks, { data, transferList: [data.port] });
    // The hooks do not see `require`.
    const { require } = Module.prototype;
    const note = this.#noteRequire.bind(this);
    Module.prototype.require = function (specifier: string): unknown {
      if (!isBuiltin(specifier)) note(this.filename, specifier);
      return require.call(this, specifier);
    };
  }

  async import({ url }: StudyModule): Promise<{ default?: unknown }> {
    this.#importing = true;
    try {
      return await import(url);
    } finally {
      this.#importing = false;
      this.#collect();
    }
  }

  #collect(): void {
    const { port1 } = this.#channel;
    for (let sent = receiveMessageOnPort(port1); sent; sent = receiveMessageOnPort(port1)) this.graph.add(sent.message);
  }

  #noteRequire(filename: string, specifier: string): void {
    this.#collect();
    const parent = pathToFileURL(filename).href;
    if (!this.graph.has(parent)) return;
    const file = pathToFileURL(createRequire(filename).resolve(specifier));
    if (this.#importing) {
      this.graph.add({ parent, specifier, url: file.href });
      if (!this.graph.has(file.href)) this.graph.add({ url: file.href, digest: digestOf(readFileSync(file)) });
    } else if (!this.graph.has(file.href)) {
      throw new Error(`${specifier} is required only now, after the code was hashed. Import it at the top of a file.`);
    }
  }
}
