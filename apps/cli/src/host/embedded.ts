import { join } from "node:path";
import { connectPglite } from "@hstar/store/pglite";
import { assets } from "./assets.ts";
import type { EmbeddedOptions } from "./embedded-services.ts";
import type { Owner, Ownership } from "./folder.ts";

export interface Embedded {
  readonly owner: Owner;
  close(): Promise<void>;
}

/** Runs the whole platform in this process, on a folder whose lock it holds. */
export async function startEmbedded(folder: string, ownership: Ownership, options: EmbeddedOptions): Promise<Embedded> {
  // The database boots in its thread while the rest of the program is still being loaded.
  const database = connectPglite({
    threadFile: assets.databaseThread,
    folder: join(folder, "database"),
    archive: assets.emptyDatabase,
  });
  // If this fails the process exits, which frees the lock no sooner than the database thread is gone.
  const services = await (await import("./embedded-services.ts")).startServices(database, options);
  const owner = { url: services.url, token: options.token, pid: process.pid, stays: options.role === "serve" };
  ownership.announce(owner);
  return {
    owner,
    async close(): Promise<void> {
      await services.close();
      ownership.release();
    },
  };
}
