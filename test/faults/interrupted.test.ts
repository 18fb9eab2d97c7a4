import { expect, test } from "vitest";
import { spawnHstar } from "../support/cli.ts";
import { startCluster } from "../support/cluster.ts";
import { startEmbedded } from "../support/embedded.ts";
import { createProbe, faultyStudy, faultySweep } from "../support/faulty.ts";
import { hasServers, query } from "../support/servers.ts";
import { lqSweep, runSweep } from "../support/sweeps.ts";
import { until } from "../support/until.ts";

test.skipIf(!hasServers)("a server finishes a deletion that another left half done", async () => {
  const { client, serverEnv } = await startCluster();
  await runSweep(client, lqSweep());
  const left = () => query(serverEnv.DATABASE_URL, "SELECT FROM sweep UNION ALL SELECT FROM chunk");
  expect((await left()).length).toBeGreaterThan(1);
  await query(serverEnv.DATABASE_URL, "UPDATE sweep SET state = 'deleting'");
  await startCluster({ workers: 0, env: serverEnv });
  await until(async () => (await left()).length === 0);
});

test("Ctrl-C ends a replay that loops for ever, and the process that ran it", async () => {
  const probe = createProbe();
  const study = ["--study", faultyStudy];
  const { client, env } = await startEmbedded(["--threads", "1", ...study], { env: probe.env });
  probe.mend();
  await runSweep(client, faultySweep({ parameters: { fault: "loop" } }));
  probe.spoil();
  const replay = spawnHstar(["replay", "--replication", "0", ...study], { env: { ...env, ...probe.env } });
  await until(() => probe.count("fault loop"));
  replay.kill("SIGINT");
  // The child shares its standard error, so this waits for both.
  expect(await replay.exited).toMatchObject({ code: 130, stdout: "" });
});
