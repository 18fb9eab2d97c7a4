import { Socket } from "node:net";
import type { Connection } from "./database.ts";
import { PatientPool } from "./patient-pool.ts";

interface PostgresOptions {
  readonly url: string;
  readonly connections: number;
  /** A connection that is silent for this long is taken to be cut. It also bounds a query, and a wait for room. */
  readonly timeoutSeconds: number;
}

const CONNECT_TIMEOUT_MS = 4000;
const IDLE_TIMEOUT_MS = 5000;

export function connectPostgres({ url, connections, timeoutSeconds }: PostgresOptions): Connection {
  const stream = (): Socket => {
    const socket = new Socket();
    const giveUp = (): void => void socket.destroy(new Error("the database did not answer in time"));
    const connecting = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
    const settled = (): void => clearTimeout(connecting);
    // A proxy or a tunnel accepts the connection even when nothing is behind it, so only an answer counts.
    return socket
      .once("data", settled)
      .once("close", settled)
      .setTimeout(timeoutSeconds * 1000, giveUp);
  };
  const config = {
    connectionString: url,
    max: connections,
    stream,
    idleTimeoutMillis: IDLE_TIMEOUT_MS,
    application_name: "hstar",
  };
  const pool = new PatientPool(config, timeoutSeconds);
  // A lost connection also fails the query that was using it, which is where it is handled.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return { pool, embedded: false, close: () => pool.end() };
}
