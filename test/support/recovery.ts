import { expect } from "vitest";
import { type Cluster, type ClusterOptions, startCluster } from "./cluster.ts";
import { pacedStudy } from "./paced.ts";
import { query } from "./servers.ts";
import { finished, tablesOf } from "./sweeps.ts";
import { until } from "./until.ts";

/** A cluster that runs the paced study with locks of one second, and by default no worker yet. */
export function startPacedCluster({ env, workers = 0 }: ClusterOptions = {}): Promise<Cluster> {
  return startCluster({ workers, study: pacedStudy, env: { HSTAR_LOCK_SECONDS: "1", ...env } });
}

export async function computedOf({ client }: Cluster, id: string): Promise<number> {
  return (await client.sweep(id)).progress.computed;
}

/** Waits until more of the sweep is stored than is now. */
export async function advanced(cluster: Cluster, id: string): Promise<void> {
  const before = await computedOf(cluster, id);
  await until(async () => (await computedOf(cluster, id)) > before);
}

/** The most unfinished starts of any task. */
export async function mostStarts({ serverEnv }: Cluster): Promise<number> {
  return (await query(serverEnv.DATABASE_URL, "SELECT max(starts) AS starts FROM task"))[0].starts;
}

/** Waits for the sweep's end: no failure, each replication counted once, and these tables to the bit. */
export async function expectUndisturbed({ client }: Cluster, id: string, tables: { replications: unknown[] }) {
  const total = tables.replications.length;
  const progress = { total, computed: total, reused: 0 };
  expect(await finished(client, id)).toMatchObject({ state: "completed", failures: [], progress });
  expect(await tablesOf(client, id)).toEqual(tables);
}
