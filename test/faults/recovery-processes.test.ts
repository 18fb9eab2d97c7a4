import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { spawnHstar } from "../support/cli.ts";
import { createGate, pacedStudy, pacedSweep, undisturbedTables } from "../support/paced.ts";
import { expectUndisturbed, mostStarts, startPacedCluster } from "../support/recovery.ts";
import { hasServers } from "../support/servers.ts";
import { until } from "../support/until.ts";

const oneShard = pacedSweep({ seconds: 0.1, cells: 1 });

describe.skipIf(!hasServers)("losing a process", () => {
  let expected;
  beforeAll(async () => {
    [expected] = await undisturbedTables([oneShard]);
  });

  async function holdShard(cluster) {
    const gate = createGate();
    const worker = await cluster.addWorker({ env: gate.env });
    await until(gate.calls);
    return { gate, worker };
  }

  async function givenSweep(env = {}) {
    const cluster = await startPacedCluster({ env });
    return { cluster, id: (await cluster.client.submit(oneShard)).id };
  }

  test("a shard whose worker is killed three times over is redone, and nothing fails", async () => {
    const { cluster, id } = await givenSweep();
    for (const starts of [1, 2, 3]) {
      const { worker } = await holdShard(cluster);
      worker.kill("SIGKILL");
      await worker.exited;
      expect(await mostStarts(cluster)).toBe(starts);
    }
    await cluster.addWorker();
    await expectUndisturbed(cluster, id, expected);
  });

  test("a slow shard keeps its lock; a frozen one loses it, and its late result changes nothing", async () => {
    const { cluster, id } = await givenSweep({ HSTAR_LOCK_SECONDS: "2" });
    const { gate, worker } = await holdShard(cluster);
    const [other] = await Promise.all([cluster.addWorker(), sleep(3 * 2000)]);
    expect(await mostStarts(cluster)).toBe(1);

    worker.kill("SIGSTOP");
    await expectUndisturbed(cluster, id, expected);
    const before = await cluster.client.sweep(id);
    other.kill("SIGKILL");
    gate.open();
    worker.kill("SIGCONT");
    // Its one thread reaches another sweep only when it is done with the old shard.
    const next = await cluster.client.submit({ ...oneShard, seed: 2 });
    await until(async () => (await cluster.client.sweep(next.id)).state === "completed");
    expect(await cluster.client.sweep(id)).toEqual(before);
    await expectUndisturbed(cluster, id, expected);
  });

  test("SIGTERM hands a shard back without counting its start, or waiting for its lock", async () => {
    const { cluster, id } = await givenSweep({ HSTAR_LOCK_SECONDS: "3600" });
    const { worker } = await holdShard(cluster);
    worker.kill("SIGTERM");
    expect((await worker.exited).code).toBe(0);
    expect(await mostStarts(cluster)).toBe(0);
    await cluster.addWorker();
    await expectUndisturbed(cluster, id, expected);
  });

  test("a run rides out the killing of the API", async () => {
    const cluster = await startPacedCluster();
    const gate = createGate();
    await cluster.addWorker({ env: gate.env });
    const run = spawnHstar(["run", "-"], { env: cluster.env, input: JSON.stringify(oneShard) });
    const [, id] = await run.waitForOutput(/Sweep (\w+)/);
    await until(gate.calls);
    const watching = cluster.client.watch(id);
    await watching.next();

    cluster.serve.kill("SIGKILL");
    await cluster.serve.exited;
    gate.open();
    await cluster.workers[0].waitForOutput(/sweep finished/);
    spawnHstar(["serve", "--port", new URL(cluster.url).port, "--study", pacedStudy], { env: cluster.serverEnv });
    let last;
    for await (last of watching);
    expect(last.state).toBe("completed");
    expect(await run.exited).toMatchObject({ code: 0 });
    await expectUndisturbed(cluster, id, expected);
  });
});
