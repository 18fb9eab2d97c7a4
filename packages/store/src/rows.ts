import type { Scalar } from "@hstar/study";
import { Prisma } from "../generated/prisma/client.ts";
import type { Client, Database } from "./database.ts";
import { integers, lines, lockSeries, lockSweep } from "./sql.ts";
import type { SweepDefinition } from "./sweeps.ts";

/** Rows in bulk, an array a field. `columns` come from `encodeColumns`. */
export interface RowUpdates {
  readonly ordinals: readonly number[];
  readonly columns: readonly string[];
}

export interface NewRows extends RowUpdates {
  /** Each row's series key in hex; empty for a row that has none. */
  readonly keys: readonly string[];
}

export async function updateRows(client: Client, sweep: number, { ordinals, columns }: RowUpdates): Promise<void> {
  if (ordinals.length === 0) return;
  // An upsert always goes by the key. A join could be planned as a scan of the whole sweep, which grows meanwhile.
  await client.$executeRaw`
    INSERT INTO result_row (sweep, ordinal, columns)
    SELECT ${sweep}, ordinal, columns::jsonb FROM unnest(${integers(ordinals)}, ${lines(columns)}) AS u(ordinal, columns)
    ON CONFLICT (sweep, ordinal) DO UPDATE SET columns = excluded.columns`;
}

/** Marks the unfinished rows of cells whose failures have just been recorded. */
export async function failRows(client: Client, sweep: SweepDefinition, cells: readonly number[]): Promise<void> {
  const { rowsPerCell } = sweep.description;
  await client.$executeRaw`
    INSERT INTO result_row (sweep, ordinal, columns)
    SELECT r.sweep, r.ordinal, r.columns || jsonb_build_object('status', 'failed', 'note', f.message)
    FROM failure f, LATERAL (
      SELECT * FROM result_row WHERE sweep = ${sweep.number}
        AND ordinal >= f.cell * ${rowsPerCell}::int AND ordinal < (f.cell + 1) * ${rowsPerCell}::int OFFSET 0) r
    WHERE f.sweep_id = ${sweep.id} AND f.cell = ANY (${integers(cells)})
      AND r.columns->>'status' IN ('pending', 'failed')
    ON CONFLICT (sweep, ordinal) DO UPDATE SET columns = excluded.columns`;
}

export class Rows {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Writes rows and their series, and leaves alone those already there. From then on no delete frees those series. */
  add(sweep: number, { ordinals, keys, columns }: NewRows): Promise<void> {
    return this.#db.transaction(async (client) => {
      if (ordinals.length === 0 || !(await lockSweep(client, sweep, "shared"))) return;
      await lockSeries(client, "shared");
      // In key order, or two sweeps that share series could deadlock.
      await client.$executeRaw`
        INSERT INTO series (key) SELECT decode(key, 'hex') AS bytes FROM unnest(${lines(keys)}) AS key
        WHERE key IS NOT NULL ORDER BY bytes ON CONFLICT DO NOTHING`;
      await client.$executeRaw`
        INSERT INTO result_row (sweep, ordinal, series_id, columns)
        SELECT ${sweep}, ordinal, (SELECT id FROM series WHERE series.key = decode(u.key, 'hex')), columns::jsonb
        FROM unnest(${integers(ordinals)}, ${lines(keys)}, ${lines(columns)}) AS u(ordinal, key, columns)
        ON CONFLICT DO NOTHING`;
    });
  }

  /** The named columns of the rows at these ordinals, as stored; null for a row that does not exist. */
  async pick(sweep: number, ordinals: ArrayLike<number>, names: readonly string[]): Promise<(Scalar[] | null)[]> {
    const fields = Prisma.join(names.map((name) => Prisma.sql`columns->${name}::text`));
    const [{ picked }] = await this.#db.query(
      (client) => client.$queryRaw<{ picked: string | null }[]>`
        SELECT json_agg((SELECT jsonb_build_array(${fields}) FROM result_row
                         WHERE sweep = ${sweep} AND ordinal = u.ordinal) ORDER BY position)::text AS picked
        FROM unnest(${integers(ordinals)}) WITH ORDINALITY AS u(ordinal, position)`,
    );
    return JSON.parse(picked ?? "[]");
  }
}
