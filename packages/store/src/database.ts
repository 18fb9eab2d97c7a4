import { HstarError, isHstarError, messageOf } from "@hstar/study";
import { PrismaPg } from "@prisma/adapter-pg";
import pLimit from "p-limit";
import type pg from "pg";
import { Prisma, PrismaClient } from "../generated/prisma/client.ts";

/** Postgres or PGlite, before Prisma is put on top. */
export interface Connection {
  readonly pool: pg.Pool;
  readonly embedded: boolean;
  close(): Promise<void>;
}

export type Client = Prisma.TransactionClient;

export interface Database {
  readonly embedded: boolean;
  query<T>(action: (client: Client) => Promise<T>): Promise<T>;
  transaction<T>(action: (client: Client) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Waiting for a connection is no fault, and a cut one has its own time-out. */
const TRANSACTION = { maxWait: 600_000, timeout: 600_000 };

/** SQLSTATE classes that a retry cannot cure: bad data, a broken constraint, bad SQL, a program limit. */
const PERMANENT = /^(22|23|42|54)/;

function sqlState(error: unknown): string {
  if (!(error instanceof Prisma.PrismaClientKnownRequestError)) return "";
  const adapterError = error.meta?.driverAdapterError as { cause?: { originalCode?: string } } | undefined;
  return adapterError?.cause?.originalCode ?? "";
}

export function databaseUnavailable(cause: unknown): HstarError {
  const reason = messageOf(cause).trim().split("\n").at(-1) || "no connection";
  return new HstarError(
    {
      code: "database_unavailable",
      status: 503,
      message: `The database is unavailable (${reason}).`,
      remedy: "Check that Postgres is running and that DATABASE_URL is right, then try again.",
    },
    { cause },
  );
}

function classify(error: unknown): never {
  const permanent = error instanceof Prisma.PrismaClientValidationError || PERMANENT.test(sqlState(error));
  throw isHstarError(error) || permanent ? error : databaseUnavailable(error);
}

export function createDatabase(connection: Connection): Database {
  const prisma = new PrismaClient({ adapter: new PrismaPg(connection.pool), transactionOptions: TRANSACTION });
  // This only loads Prisma's query compiler, while the database is starting. The first query reports any failure.
  prisma.$connect().catch(() => {});
  return {
    embedded: connection.embedded,
    query: (action) => action(prisma).catch(classify),
    transaction: (action) => prisma.$transaction(action).catch(classify),
    async close(): Promise<void> {
      await prisma.$disconnect();
      await connection.close();
    },
  };
}

/** The same database, for work that may be slow and must leave a connection to the rest. */
export function leavingOneFree(db: Database, connections: number): Database {
  const whenFree = pLimit(Math.max(1, connections - 1));
  return {
    ...db,
    query: (action) => whenFree(() => db.query(action)),
    transaction: (action) => whenFree(() => db.transaction(action)),
  };
}
