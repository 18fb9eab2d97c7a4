import type { Page, Row, TableName } from "@hstar/client";
import { type Column, HstarError, OUTCOME_NAMES } from "@hstar/study";
import { Prisma } from "../generated/prisma/client.ts";
import type { Chunks } from "./chunks.ts";
import type { Database } from "./database.ts";
import type { SweepDefinition } from "./sweeps.ts";

export interface PageRequest {
  readonly after: string | null;
  readonly limit: number;
}

interface StoredRow {
  readonly ordinal: number;
  readonly columns: Row;
}

const SWEEP: Column = { name: "sweep", type: "text" };
const ESTIMATE: readonly Column[] = [
  { name: "replication", type: "integer" },
  { name: "estimate", type: "number" },
  { name: "outcome", type: "text" },
];

const SOURCES = {
  results: Prisma.sql`result_row`,
  optimum: Prisma.sql`optimum_row`,
  profile: Prisma.sql`(SELECT p.sweep, p.ordinal,
    (SELECT columns FROM result_row r WHERE r.sweep = p.sweep AND r.ordinal = p.result) FROM profile_row p)`,
  replications: Prisma.sql`(SELECT * FROM result_row WHERE series_id IS NOT NULL AND columns->>'status' = 'ok')`,
};

function columnsOf({ description: { columns } }: SweepDefinition, table: TableName): Column[] {
  if (table === "replications") return [SWEEP, ...columns.identity, ...ESTIMATE];
  return [SWEEP, ...(table === "optimum" ? columns.optimum : columns.results)];
}

function decode(stored: Row, columns: readonly Column[]): Record<string, Row[string]> {
  const row: Record<string, Row[string]> = {};
  for (const { name, type } of columns) {
    const value = Object.hasOwn(stored, name) ? stored[name] : null;
    row[name] = type === "number" && typeof value === "string" ? Number(value) : value;
  }
  return row;
}

/** A cursor is where the next page starts: an ordinal, and a replication within that row. */
function readCursor(after: string | null): [ordinal: number, replication: number] {
  const match = /^(\d{1,9})\.(\d{1,9})$/.exec(after ?? "0.0");
  if (match) return [Number(match[1]), Number(match[2])];
  throw new HstarError({
    code: "bad_cursor",
    message: "The `after` of this request is not a page's `next`.",
    remedy: "Pass `next` back unchanged, or leave `after` out for the first page.",
  });
}

/** Reads tables a page at a time, by key and with no transaction held open. */
export class Tables {
  readonly #db: Database;
  readonly #chunks: Chunks;

  constructor(db: Database, chunks: Chunks) {
    this.#db = db;
    this.#chunks = chunks;
  }

  async page(sweep: SweepDefinition, table: TableName, { after, limit }: PageRequest): Promise<Page> {
    const columns = columnsOf(sweep, table);
    const [ordinal, replication] = readCursor(after);
    if (table === "replications") return this.#replications(sweep, columns, ordinal, replication, limit);
    const found = await this.#read(sweep, table, ordinal, limit + 1);
    const rows = found.slice(0, limit).map((row) => decode({ ...row.columns, sweep: sweep.id }, columns));
    return { columns, rows, next: found.length > limit ? `${found[limit].ordinal}.0` : null };
  }

  async countOptima(sweep: SweepDefinition): Promise<number> {
    return this.#db.query(({ optimum }) => optimum.count({ where: { sweep: sweep.number } }));
  }

  async #read(sweep: SweepDefinition, table: TableName, from: number, limit: number): Promise<StoredRow[]> {
    const rows = await this.#db.query(
      (client) => client.$queryRaw<{ ordinal: number; columns: string }[]>`
        SELECT ordinal, columns::text FROM ${SOURCES[table]} t
        WHERE sweep = ${sweep.number} AND ordinal >= ${from} ORDER BY ordinal LIMIT ${limit}`,
    );
    return rows.map(({ ordinal, columns }) => ({ ordinal, columns: JSON.parse(columns) }));
  }

  async #replications(
    sweep: SweepDefinition,
    columns: Column[],
    from: number,
    skip: number,
    limit: number,
  ): Promise<Page> {
    const found = await this.#read(sweep, "replications", from, Math.min(limit, 200) + 1);
    const spans = { ordinals: [] as number[], firsts: [] as number[], counts: [] as number[] };
    let room = limit;
    let next: string | null = null;
    for (const [i, { ordinal, columns: stored }] of found.entries()) {
      const first = ordinal === from ? skip : 0;
      const left = Math.max(0, Number(stored.replications) - first);
      const count = i === 200 ? 0 : Math.min(left, room);
      spans.ordinals.push(ordinal);
      spans.firsts.push(first);
      spans.counts.push(count);
      room -= count;
      if (count < left) next = `${ordinal}.${first + count}`;
      if (next) break;
    }
    const { values, outcomes } = await this.#chunks.read(sweep.number, spans);
    const rows: Row[] = [];
    for (const [i, count] of spans.counts.entries()) {
      const identity = decode({ ...found[i].columns, sweep: sweep.id }, columns);
      for (let k = 0; k < count; k++) {
        const outcome = OUTCOME_NAMES[outcomes[rows.length]];
        const estimate = outcome === "undefined" ? null : values[rows.length];
        rows.push({ ...identity, replication: spans.firsts[i] + k, estimate, outcome });
      }
    }
    return { columns, rows, next };
  }
}
