import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

export interface PgliteThreadData {
  readonly folder: string;
  /** An initialised, empty database. */
  readonly archive: string;
}

/** Unpacks beside the folder and renames, so that a kill half-way leaves no broken database. */
async function createFolder({ folder, archive }: PgliteThreadData): Promise<void> {
  const { extract } = await import("tar");
  const unfinished = `${folder}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  extract({ file: archive, cwd: unfinished, sync: true, preserveOwner: false });
  renameSync(unfinished, folder);
}

/** The body of the database thread: answers each batch of wire messages, and closes on null. */
export async function servePglite(): Promise<void> {
  const port = parentPort;
  if (!port) throw new Error("PGlite must run in a worker thread.");
  const data = workerData as PgliteThreadData;
  if (!existsSync(data.folder)) await createFolder(data);
  const database = await PGlite.create(data.folder);
  port.on("message", async (messages: Uint8Array | null) => {
    if (messages === null) await database.close();
    // The answer is a view of a buffer that PGlite reuses.
    const answer = messages === null ? new Uint8Array() : (await database.execProtocolRaw(messages)).slice();
    port.postMessage(answer, [answer.buffer]);
  });
}
