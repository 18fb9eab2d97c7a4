import { randomBytes } from "node:crypto";
import type { Database } from "./database.ts";

/** What concerns the database as a whole. */
export class Deployment {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The name under which this database's jobs are kept in Redis. */
  queuePrefix(): Promise<string> {
    return this.#db.query(async ({ deployment }) => {
      const prefix = `hstar-${randomBytes(8).toString("hex")}`;
      await deployment.createMany({ data: { id: 1, prefix }, skipDuplicates: true });
      return (await deployment.findUniqueOrThrow({ where: { id: 1 } })).prefix;
    });
  }

  /** True for one caller in each period, however many processes ask. */
  async takeTurn(periodSeconds: number): Promise<boolean> {
    // An embedded database has one process, and no deployment row.
    if (this.#db.embedded) return true;
    const taken = await this.#db.query(
      (client) => client.$executeRaw`
        UPDATE deployment SET reconciled_at = now()
        WHERE abs(extract(epoch FROM now() - reconciled_at)) >= ${periodSeconds}::float8`,
    );
    return taken > 0;
  }

  /**
   * Ends the transactions of hstar processes that have stopped talking, whose locks would hold up all the others.
   * No time-out of Postgres's own covers a client that is lost within a statement, or that stops reading an answer.
   */
  async endStranded(silentSeconds: number): Promise<number> {
    return this.#db.query(
      (client) => client.$executeRaw`
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND usename = current_user
          AND application_name = current_setting('application_name')
          AND xact_start IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
          AND extract(epoch FROM now() - state_change) > ${silentSeconds}::float8`,
    );
  }

  async ping(): Promise<void> {
    await this.#db.query((client) => client.$executeRaw`SELECT 1`);
  }
}
