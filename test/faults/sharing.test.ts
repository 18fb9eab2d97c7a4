import { beforeAll, describe, expect, test } from "vitest";
import { type Cluster, startCluster } from "../support/cluster.ts";
import { createProbe, faultyStudy, faultySweep, shardsSweep } from "../support/faulty.ts";
import { hasServers } from "../support/servers.ts";
import { finished, runSweep } from "../support/sweeps.ts";
import { until } from "../support/until.ts";

const THREADS = 2;

describe.skipIf(!hasServers)("sweeps on one worker", () => {
  let probe: ReturnType<typeof createProbe>;
  let client: Cluster["client"];
  beforeAll(async () => {
    probe = createProbe();
    // No time-out comes to the rescue.
    const env = { ...probe.env, HSTAR_TASK_TIMEOUT_SECONDS: "3600" };
    ({ client } = await startCluster({ threads: THREADS, study: faultyStudy, env }));
  });
  const computed = async (id) => (await client.sweep(id)).progress.computed;

  test("cancelling a sweep that loops frees its threads, keeps its work and leaves its neighbour alone", async () => {
    probe.mend();
    const file = shardsSweep(500, { fault: "loop", wait: 0.05 }, { seed: 4 });
    const looping = await client.submit(file);
    await until(() => computed(looping.id));
    const neighbour = await client.submit(shardsSweep(20, { wait: 0.05 }, { seed: 3 }));
    probe.spoil();
    await until(() => probe.count("fault loop") === THREADS);
    const stored = await computed(looping.id);

    await client.cancel(looping.id);
    const progress = { total: 20, computed: 20, reused: 0 };
    expect(await finished(client, neighbour.id)).toMatchObject({ state: "completed", failures: [], progress });
    expect(probe.count("begin 3")).toBe(20);
    expect(await client.sweep(looping.id)).toMatchObject({ state: "cancelled", failures: [] });
    expect((await client.plan(file)).reusable).toBeGreaterThanOrEqual(stored);
  });

  test("several studies take turns, and never run more than the threads", async () => {
    probe.clear();
    const files = ["faulty", "twin"].map((study, i) => shardsSweep(16, { wait: 0.05 }, { study, seed: i + 1 }));
    for (const { state } of await Promise.all(files.map((file) => runSweep(client, file)))) {
      expect(state).toBe("completed");
    }
    const events = probe.events();
    let running = 0;
    expect(Math.max(...events.map((event) => (running += event.startsWith("begin") ? 1 : -1)))).toBe(THREADS);
    expect(events.indexOf("begin 1")).toBeLessThan(events.lastIndexOf("begin 2"));
    expect(events.indexOf("begin 2")).toBeLessThan(events.lastIndexOf("begin 1"));
  });

  test("a cell of many shards is given up at its first failure", async () => {
    const file = faultySweep({ seed: 7, replications: 200, parameters: { fault: "throw", claim: 1.5, wait: 0.02 } });
    expect(await runSweep(client, file)).toMatchObject({ state: "completed_with_failures", failedCells: 1 });
    expect(probe.count("begin 7")).toBeLessThan(100);
  });

  test("a pilot takes turns with a backlog of 100,000 shards", async () => {
    const backlog = await client.submit(shardsSweep(100_000, { wait: 0.02 }, { seed: 5 }));
    await until(() => computed(backlog.id));
    const before = await computed(backlog.id);
    expect((await runSweep(client, shardsSweep(10, { wait: 0.02 }, { seed: 6 }))).state).toBe("completed");
    expect(await computed(backlog.id)).toBeGreaterThan(before);
    await client.cancel(backlog.id);

    const events = probe.events();
    const meanwhile = events.slice(events.indexOf("begin 6"), events.lastIndexOf("begin 6"));
    expect(meanwhile.filter((event) => event === "begin 5").length).toBeLessThanOrEqual(6);
  });
});
