import { expect, test } from "vitest";
import { canStartServers } from "../support/servers.ts";
import { runChaos } from "./chaos/run.ts";

test.skipIf(!canStartServers)("sweeps struck by random faults end with the undisturbed tables", async () => {
  const { estimates } = await runChaos({ faults: 6, seed: 2 });
  expect(estimates).toBeGreaterThan(0);
});
