// `npm run bench -- recovery`: how long a cluster with the default settings takes to get over each loss.
import { setTimeout as sleep } from "node:timers/promises";
import { openScope } from "../support/cleanup.ts";
import { type Cluster, startCluster } from "../support/cluster.ts";
import { fetchServers } from "../support/fetch-servers.ts";
import { createGate, pacedStudy, pacedSweep } from "../support/paced.ts";
import { startPostgres, startRedis } from "../support/servers.ts";
import { finished } from "../support/sweeps.ts";
import { until } from "../support/until.ts";

const ROUNDS = 3;

async function secondsOf(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** From a signal to the worker that holds a shard, until another that was waiting has started that shard. */
async function takeOver(cluster: Cluster, signal: NodeJS.Signals, seed: number): Promise<number> {
  const [first, second] = [createGate(), createGate()];
  const victim = await cluster.addWorker({ env: first.env });
  const { id } = await cluster.client.submit(pacedSweep({ seconds: 0.1, cells: 1, seed }));
  await until(first.calls);
  const heir = await cluster.addWorker({ env: second.env });
  second.open();
  // Each round strikes at another point between two renewals of the lock.
  await sleep((4000 * (seed % ROUNDS)) / ROUNDS);
  victim.kill(signal);
  const seconds = await secondsOf(() => until(second.calls));
  await finished(cluster.client, id);
  victim.kill("SIGKILL");
  heir.kill();
  await heir.exited;
  return seconds;
}

const finish = openScope();
try {
  for (const failure of await fetchServers()) console.error(failure);
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  const cluster = await startCluster({ workers: 0, study: pacedStudy, env });
  let seed = 0;

  async function report(event: string, limit: number, measure: () => Promise<number>): Promise<void> {
    let worst = 0;
    for (let round = 0; round < ROUNDS; round++) worst = Math.max(worst, await measure());
    console.log(`${event}: at worst ${worst.toFixed(1)} s of ${ROUNDS} rounds; the limit is ${limit} s`);
    if (worst > limit) process.exitCode = 1;
  }

  await report("SIGTERM", 10, () => takeOver(cluster, "SIGTERM", ++seed));
  await report("kill -9", 20, () => takeOver(cluster, "SIGKILL", ++seed));

  await cluster.addWorker();
  const { id } = await cluster.client.submit(pacedSweep({ seconds: 600, cells: 1000 }));
  const computed = () => cluster.client.sweep(id).then(({ progress }) => progress.computed);
  for (const [name, server] of Object.entries({ Redis: redis, Postgres: postgres })) {
    await report(`${name} is back`, 20, async () => {
      await server.crash();
      // Long enough for the shards in hand to end.
      await sleep(5000);
      await server.start();
      return secondsOf(async () => {
        const before = await computed();
        await until(async () => (await computed()) > before, { interval: 100 });
      });
    });
  }
} finally {
  await finish();
}
