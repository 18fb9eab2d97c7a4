import type { Failure } from "@hstar/client";
import type { Client } from "./database.ts";
import type { SweepDefinition } from "./definition.ts";
import { storable } from "./encoding.ts";
import { integers } from "./sql.ts";

/** Returns how many cells had not failed before. Of a cell's failures, the earliest replication's is kept. */
export async function recordFailures(
  client: Client,
  sweep: SweepDefinition,
  failures: readonly Failure[],
): Promise<number> {
  if (failures.length === 0) return 0;
  const rows = failures.map(({ cell, replication, message, parameters }) => ({
    cell: cell ?? -1,
    replication,
    message: storable(message),
    parameters: JSON.stringify(parameters),
  }));
  const written = await client.$queryRaw<{ fresh: boolean }[]>`
    INSERT INTO failure (sweep_id, cell, replication, message, parameters)
    SELECT DISTINCT ON (cell) ${sweep.id}, cell, replication, message, parameters
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS f(cell int, replication int, message text, parameters text)
    ORDER BY cell, replication
    ON CONFLICT (sweep_id, cell) DO UPDATE SET replication = excluded.replication, message = excluded.message
      WHERE excluded.replication < failure.replication
    RETURNING xmax = 0 AS fresh`;
  await failRows(
    client,
    sweep,
    rows.map(({ cell }) => cell),
  );
  return written.filter(({ fresh }) => fresh).length;
}

/**
 * Marks the unfinished rows of cells whose failures have just been recorded.
 * In an adaptive sweep those include rows with the measures of an earlier count, which they lose.
 */
async function failRows(client: Client, sweep: SweepDefinition, cells: readonly number[]): Promise<void> {
  const { rowsPerCell, adaptive, columns } = sweep.description;
  const unfinished = ["pending", "failed", ...(adaptive ? ["ok"] : [])];
  const measures = adaptive ? columns.results.slice(columns.identity.length).map(({ name }) => name) : [];
  await client.$executeRaw`
    INSERT INTO result_row (sweep, ordinal, columns)
    SELECT r.sweep, r.ordinal, (r.columns - ${measures}::text[]) || jsonb_build_object('status', 'failed', 'note', f.message)
    FROM failure f, LATERAL (
      SELECT * FROM result_row WHERE sweep = ${sweep.number}
        AND ordinal >= f.cell * ${rowsPerCell}::int AND ordinal < (f.cell + 1) * ${rowsPerCell}::int OFFSET 0) r
    WHERE f.sweep_id = ${sweep.id} AND f.cell = ANY (${integers(cells)})
      AND r.columns->>'status' = ANY (${unfinished}::text[])
    ON CONFLICT (sweep, ordinal) DO UPDATE SET columns = excluded.columns`;
}
