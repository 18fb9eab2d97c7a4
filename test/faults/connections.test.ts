import pg from "pg";
import { describe, expect, test } from "vitest";
import { onFinish } from "../support/cleanup.ts";
import { hstar } from "../support/cli.ts";
import { startCluster } from "../support/cluster.ts";
import { startEmbedded } from "../support/embedded.ts";
import { canStartServers, hasServers, query, startPostgres } from "../support/servers.ts";
import { finished, lqSweep, rowsOf, runSweep } from "../support/sweeps.ts";
import { until } from "../support/until.ts";

/** A database whose owner is no superuser, and so gets 3 connections fewer than the server allows. */
async function ordinaryDatabase(maxConnections) {
  const { url: admin } = await startPostgres({ maxConnections });
  await query(admin, "CREATE ROLE hstar LOGIN");
  await query(admin, "CREATE DATABASE hstar OWNER hstar");
  return Object.assign(new URL(admin), { username: "hstar", pathname: "hstar" }).href;
}

async function connect(url) {
  const client = new pg.Client({ connectionString: url }).on("error", () => {});
  await client.connect();
  onFinish(() => client.end());
  return client;
}

describe.skipIf(!hasServers)("connections to Postgres", () => {
  test.skipIf(!canStartServers)("8 workers of 8 threads fit a Postgres that allows 20 connections", async () => {
    const env = { DATABASE_URL: await ordinaryDatabase(20) };
    const { client, serve, workers, addWorker } = await startCluster({ workers: 0, threads: 8, env });
    // One by one, as 64 threads that start at once would starve the tests beside this one.
    while (workers.length < 8) await addWorker();
    const sweeps = await Promise.all(Array.from({ length: 24 }, (_, seed) => client.submit(lqSweep({ seed }))));

    const progress = { total: 200, computed: 200, reused: 0 };
    const { client: alone } = await startEmbedded();
    for (const [seed, { id }] of sweeps.entries()) {
      expect(await finished(client, id)).toMatchObject({ state: "completed", failures: [], progress });
      expect((await rowsOf(client, id)).map(({ replications }) => replications)).toEqual([100, 100, 100, 100]);
      expect(await rowsOf(client, id)).toEqual(await rowsOf(alone, (await runSweep(alone, lqSweep({ seed }))).id));
    }
    for (const { stderr } of [serve, ...workers]) expect(stderr).not.toMatch(/connection|tried again/);
    expect(await client.workers()).toHaveLength(8);
  });

  test.skipIf(!canStartServers)("the API makes do with one, and a process that gets none says why", async () => {
    const env = { DATABASE_URL: await ordinaryDatabase(4) };
    const { client, serverEnv } = await startCluster({ workers: 0, env });
    const submitted = await Promise.all([1, 2, 3, 4, 5, 6].map((seed) => client.submit(lqSweep({ seed }))));
    expect(new Set(submitted.map(({ id }) => id)).size).toBe(6);

    const refused = await hstar(["worker"], { env: { ...serverEnv, HSTAR_DATABASE_TIMEOUT_SECONDS: "1" } });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/no connection to spare.*max_conn/s) });
  });

  test("slow table queries leave one for the other requests", async () => {
    const { client, serverEnv } = await startCluster({ workers: 0 });
    const { id } = await client.submit(lqSweep());
    const locker = await connect(serverEnv.DATABASE_URL);
    await locker.query("BEGIN; LOCK TABLE result_row");
    const tables = Promise.all([1, 2, 3, 4].map(() => rowsOf(client, id)));
    const waiting = "SELECT FROM pg_locks WHERE relation = 'result_row'::regclass AND NOT granted";
    await until(async () => (await locker.query(waiting)).rowCount >= 2);

    for (let i = 0; i < 10; i++) expect((await client.sweep(id)).state).toBe("queued");
    await locker.query("COMMIT");
    expect(await tables).toEqual([[], [], [], []]);
  });
});
