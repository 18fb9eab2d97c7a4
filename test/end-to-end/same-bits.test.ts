import { expect, test } from "vitest";
import { startCluster } from "../support/cluster.ts";
import { startEmbedded } from "../support/embedded.ts";
import { hasServers } from "../support/servers.ts";
import { lqSweep, runSweep, tablesOf } from "../support/sweeps.ts";

// Large enough that the costly cells are cut into several shards, while the cheap ones share one.
const file = lqSweep({
  replications: 301,
  parameters: { a: -8, gamma: 0.9, T: 8 },
  grid: { B: [64, 400_000], N: [8, 32, 128] },
  estimators: ["lstd", "monte-carlo", { "mean-path-td": { alpha: [0.1, 1], updates: 20 } }],
  baseline: "monte-carlo",
  optimize: { tune: ["alpha"] },
});

test.skipIf(!hasServers)("one thread, two threads and a cluster of two workers give the same bits", async () => {
  const runOn = async ({ client }) => tablesOf(client, (await runSweep(client, file)).id);
  const one = await runOn(await startEmbedded(["--threads", "1"]));
  expect(one.results).toHaveLength(24);
  expect(one.optimum).toHaveLength(6);
  expect(one.replications).toHaveLength(20 * 301);

  expect(await runOn(await startEmbedded(["--threads", "2"]))).toEqual(one);
  expect(await runOn(await startCluster({ workers: 2 }))).toEqual(one);
});
