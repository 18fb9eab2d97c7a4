import type { Database } from "./database.ts";

interface SweepTotals {
  readonly state: string;
  readonly sweeps: number;
  readonly computed: number;
  readonly reused: number;
}

/** Totals for monitoring. */
export class Metrics {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  sweeps(): Promise<SweepTotals[]> {
    return this.#db.query(
      (client) => client.$queryRaw`
        SELECT state, count(*)::int AS sweeps, sum(computed)::float8 AS computed, sum(reused)::float8 AS reused
        FROM sweep WHERE state <> 'deleting' GROUP BY state`,
    );
  }

  /** A cancelled sweep keeps its tasks, which are not counted. */
  openTasks(): Promise<{ state: string; tasks: number }[]> {
    return this.#db.query(
      (client) => client.$queryRaw`
        SELECT task.state, count(*)::int AS tasks FROM sweep JOIN task ON task.sweep_id = sweep.id
        WHERE sweep.state IN ('queued', 'running') GROUP BY task.state`,
    );
  }
}
