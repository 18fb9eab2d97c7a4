import type { WorkerListing } from "@hstar/client";
import type { Database } from "./database.ts";

type Heartbeat = Omit<WorkerListing, "startedAt" | "seenAt">;

interface LiveWorker extends Heartbeat {
  readonly startedAt: Date;
  readonly seenAt: Date;
}

/** Times are the database's, as the machines' clocks may differ. */
export class Workers {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async beat({ id, host, pid, version, threads, busy, studies, fingerprints }: Heartbeat): Promise<void> {
    await this.#db.query(
      (client) => client.$executeRaw`
        INSERT INTO worker (id, host, pid, version, threads, busy, studies, fingerprints)
        VALUES (${id}, ${host}, ${pid}, ${version}, ${threads}, ${busy}, ${studies}::text[], ${fingerprints}::text[])
        ON CONFLICT (id) DO UPDATE SET busy = excluded.busy, seen_at = now()`,
    );
  }

  live(): Promise<LiveWorker[]> {
    return this.#db.query(
      (client) => client.$queryRaw`
        SELECT id, host, pid, version, threads, busy, studies, fingerprints,
          started_at AS "startedAt", seen_at AS "seenAt"
        FROM worker WHERE seen_at > now() - interval '15 seconds' ORDER BY started_at, id`,
    );
  }

  /** Removes this worker, and any that died long ago. */
  async leave(id: string): Promise<void> {
    await this.#db.query(
      (client) => client.$executeRaw`DELETE FROM worker WHERE id = ${id} OR seen_at < now() - interval '1 hour'`,
    );
  }
}
