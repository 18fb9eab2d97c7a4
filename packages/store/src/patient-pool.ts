import { setTimeout as sleep } from "node:timers/promises";
import { HstarError } from "@hstar/study";
import pg from "pg";

type Callback = (error: Error | undefined, client: pg.PoolClient | undefined, done: () => void) => void;

/** The SQLSTATE for a server, a role or a database that is at its limit of connections. */
const FULL = "53300";
const RETRY_MS = 250;
const GROW_AFTER_MS = 10_000;

function noRoom(cause: pg.DatabaseError): HstarError {
  const message = `Postgres has no connection to spare (${cause.message}).`;
  const remedy = "Raise its max_connections, or run fewer workers with more threads each.";
  return new HstarError({ code: "database_unavailable", status: 503, message, remedy }, { cause });
}

/** When Postgres is full, makes do with the connections that it has; with none, it waits for one. */
export class PatientPool extends pg.Pool {
  readonly #waitMs: number;
  readonly #most = this.options.max;
  readonly #grow = setTimeout(() => {
    this.options.max = this.#most;
  }, GROW_AFTER_MS).unref();

  constructor(config: pg.PoolConfig, waitSeconds: number) {
    super(config);
    this.#waitMs = waitSeconds * 1000;
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Callback): void;
  override connect(callback?: Callback): Promise<pg.PoolClient> | undefined {
    const connecting = this.#connect();
    if (!callback) return connecting;
    connecting.then(
      (client) => callback(undefined, client, client.release),
      (error) => callback(error, undefined, () => {}),
    );
  }

  async #connect(): Promise<pg.PoolClient> {
    for (const since = performance.now(); ; await sleep(RETRY_MS)) {
      try {
        return await super.connect();
      } catch (error) {
        if (!(error instanceof pg.DatabaseError && error.code === FULL)) throw error;
        if (performance.now() - since > this.#waitMs) throw noRoom(error);
        this.options.max = Math.max(1, this.totalCount);
        this.#grow.refresh();
      }
    }
  }
}
