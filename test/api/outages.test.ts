import { describe, expect, test } from "vitest";
import { type Cluster, startCluster } from "../support/cluster.ts";
import { startProxy } from "../support/proxy.ts";
import { freshDatabase, hasServers, query, sharedRedisUrl } from "../support/servers.ts";
import { lqSweep } from "../support/sweeps.ts";
import { until } from "../support/until.ts";
import { call, expectProblem } from "./http.ts";

const PASSWORD = "not-for-the-log";

/** The API reaches both servers through proxies. Its time-out on a query is so long that no answer can be due to it. */
async function startApi() {
  const direct = await freshDatabase();
  const [postgres, redis] = await Promise.all([startProxy(direct), startProxy(sharedRedisUrl())]);
  const database = new URL(postgres.url);
  database.password ||= PASSWORD;
  const env = {
    DATABASE_URL: database.href,
    REDIS_URL: redis.url,
    HSTAR_DATABASE_PROBE_SECONDS: "2",
    HSTAR_DATABASE_TIMEOUT_SECONDS: "600",
  };
  const stored = async () => (await query(direct, "SELECT id FROM sweep")).map(({ id }) => id);
  return { api: await startCluster({ workers: 0, env }), postgres, redis, stored };
}

const submit = (api: Cluster, key?: string) =>
  call(api, "POST /v1/sweeps", { body: lqSweep(), headers: { "Idempotency-Key": key } });
const ready = (api: Cluster) => until(async () => (await call(api, "GET /readyz")).status === 200);

describe.skipIf(!hasServers)("outages", () => {
  test("without Redis a sweep is accepted, and without Postgres it is not; cut off or silent", async () => {
    const { api, postgres, redis, stored } = await startApi();
    const ask = (...paths: string[]) => Promise.all([submit(api), ...paths.map((path) => call(api, `GET ${path}`))]);
    const accepted = [];
    for (const fault of ["reset", "silence"] as const) {
      redis[fault]();
      const [submitted, readiness, metrics] = await ask("/readyz", "/metrics");
      expect([submitted.status, submitted.json.waitingFor]).toEqual([202, expect.stringContaining("Redis")]);
      accepted.push(submitted.json.id);
      expectProblem(readiness, 503, "queue_unavailable");
      expect(metrics.text).toMatch(/^hstar_database_up 1$.*^hstar_queue_up 0$/ms);

      postgres[fault]();
      const paths = ["/healthz", "/metrics", "/readyz", "/v1/sweeps", "/v1/sweeps/latest/events"];
      const [refused, health, without, ...reads] = await ask(...paths);
      expectProblem(refused, 503, "database_unavailable", "The sweep was not submitted.");
      for (const read of reads) expectProblem(read, 503, "database_unavailable");
      expect(health.status).toBe(200);
      expect(without.text).toMatch(/^hstar_database_up 0$/m);
      expect(without.text).not.toContain("hstar_sweeps");
      redis.mend();
      postgres.mend();
      if (fault === "reset") await ready(api);
    }
    expect((await stored()).sort()).toEqual(accepted.sort());
    expect(api.serve.stderr).toContain("a service is unavailable");
    expect(api.serve.stderr).not.toContain(PASSWORD);
  });

  test("a submission that was stored is not reported as failed, wherever the connection is lost", async () => {
    const { api, postgres, stored } = await startApi();
    const inserted = () => postgres.whenSent(/INSERT INTO "public"."sweep"/);
    const committed = () => inserted().then(() => postgres.whenSent(/COMMIT/));

    // The commit's answer is lost, but Postgres is still there to ask.
    committed().then(() => {
      postgres.reset();
      postgres.mend();
    });
    const first = await submit(api);
    expect([first.status, await stored()]).toEqual([202, [first.json.id]]);

    // Postgres goes away with the commit.
    committed().then(postgres.reset);
    expectProblem(await submit(api, "again"), 503, "outcome_unknown");
    postgres.mend();
    const repeated = await submit(api, "again");
    expect((await stored()).sort()).toEqual([first.json.id, repeated.json.id].sort());

    // Postgres goes away after the commit. The query that springs this reads the sweep back.
    committed()
      .then(() => postgres.whenSent(/SELECT "public"."sweep"."id", "public"."sweep"."number"/))
      .then(postgres.reset);
    const last = await submit(api);
    expect([last.status, last.json.waitingFor]).toEqual([202, expect.stringContaining("database")]);
    expect(await stored()).toContain(last.json.id);
  });
});
