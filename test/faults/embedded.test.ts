import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { spawnHstar } from "../support/cli.ts";
import { startEmbedded } from "../support/embedded.ts";
import { tempFolder } from "../support/folders.ts";
import { createGate, pacedStudy, pacedSweep, undisturbedTables } from "../support/paced.ts";
import { seededDraws } from "../support/seeded.ts";
import { finished, tablesOf } from "../support/sweeps.ts";
import { until } from "../support/until.ts";

test("kill -9 at random moments loses nothing that was reported stored", async () => {
  const file = pacedSweep({ seconds: 20, cells: 40 });
  const [cwd, draw] = [tempFolder(), seededDraws(1)];
  const args = ["--study", pacedStudy, "--threads", "2"];
  let reported = 0;
  let id;

  for (let round = 0; round < 3; round++) {
    // One kill while the database is being created or recovered...
    const starting = spawnHstar(["serve", "--port", "0", ...args], { cwd, env: createGate().env });
    await sleep(200 + 800 * draw());
    starting.kill("SIGKILL");
    await starting.exited;

    // ...and one among the commits. The gate keeps new work from hiding a loss.
    const gate = createGate();
    const { client, serve } = await startEmbedded(args, { cwd, env: gate.env });
    id ??= (await client.submit(file)).id;
    const computed = async () => (await client.sweep(id)).progress.computed;
    const found = await computed();
    expect(found).toBeGreaterThanOrEqual(reported);
    expect(found).toBeLessThan(2000);
    gate.open();
    reported = await until(() => computed().then((now) => now > found && now));
    setTimeout(() => serve.kill("SIGKILL"), 400 * draw());
    await expect(async () => {
      for (;;) reported = await computed();
    }).rejects.toMatchObject({ code: "unreachable" });
    await serve.exited;
  }

  const gate = createGate();
  const { client } = await startEmbedded(args, { cwd, env: { ...gate.env, PACED_HURRY: "1" } });
  const { state, progress } = await client.sweep(id);
  expect(state).toBe("running");
  expect(progress.computed).toBeGreaterThanOrEqual(reported);
  gate.open();
  const [expected] = await undisturbedTables([file]);
  const whole = { total: 2000, computed: 2000, reused: 0 };
  expect(await finished(client, id)).toMatchObject({ state: "completed", progress: whole });
  expect(await tablesOf(client, id)).toEqual(expected);
});
