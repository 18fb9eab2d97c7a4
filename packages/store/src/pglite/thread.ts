import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

export interface PgliteThreadData {
  readonly folder: string;
  /** An initialised, empty database. */
  readonly archive: string;
}

/**
 * PGlite never calls fsync, so it survives the death of its process but not of its machine. These settings drop
 * only what guards against the latter or serves replicas, and keep the log, and so recovery, short.
 */
const SETTINGS = [
  "full_page_writes=off",
  "wal_init_zero=off",
  "wal_level=minimal",
  "max_wal_senders=0",
  "max_wal_size=256MB",
  "min_wal_size=32MB",
  "shared_buffers=64MB",
  "work_mem=16MB",
].flatMap((setting) => ["-c", setting]);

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
  const database = await PGlite.create(data.folder, { startParams: [...PGlite.defaultStartParams, ...SETTINGS] });
  port.on("message", async (messages: Uint8Array | null) => {
    if (messages === null) await database.close();
    // The answer is a view of a buffer that PGlite reuses.
    const answer = messages === null ? new Uint8Array() : (await database.execProtocolRaw(messages)).slice();
    port.postMessage(answer, [answer.buffer]);
  });
}
