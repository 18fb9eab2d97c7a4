import { describe, expect, test } from "vitest";
import { startCluster } from "../support/cluster.ts";
import { startEmbedded } from "../support/embedded.ts";
import { createProbe, faultyStudy, faultySweep } from "../support/faulty.ts";
import { hasServers } from "../support/servers.ts";
import { finished, rowsOf, runSweep } from "../support/sweeps.ts";

const REASONS = {
  throw: /^faulty\.mjs, line \d+: The matrix is singular\.$/,
  exit: /exited with code: 3.*hstar replay/,
  kill: /process died \(SIGKILL\)/,
  objects: /out of memory.*HSTAR_MAX_REPLICATION_BYTES/,
  arrays: /out of memory.*HSTAR_MAX_REPLICATION_BYTES/,
  hang: /did not finish within 4 s.*HSTAR_TASK_TIMEOUT_SECONDS/,
};
const WHOLE = { status: "ok", replications: 1000, mean: 499.5 };

async function start(mode, settings) {
  const probe = createProbe();
  const env = { ...probe.env, ...settings };
  const { client } = await (mode === "embedded"
    ? startEmbedded(["--threads", "1", "--study", faultyStudy], { env })
    : startCluster({ study: faultyStudy, env }));
  return { client, probe };
}

/** Runs a cell for each fault, and again once they are mended. The cells are cheap, so they share a shard. */
async function expectToFailAlone({ client, probe }, faults) {
  const [worker] = await client.workers();
  const file = faultySweep({ replications: 1000, parameters: { at: 737 }, grid: { fault: faults } });
  const { id, state, failures } = await runSweep(client, file);
  const faulty = faults.filter((fault) => fault !== "none");
  expect(state).toBe("completed_with_failures");
  expect(failures).toMatchObject(
    faulty.map((fault) => ({
      parameters: { fault },
      replication: fault === "throw" ? 737 : null,
      message: expect.stringMatching(REASONS[fault]),
    })),
  );
  expect(await rowsOf(client, id)).toMatchObject(
    faults.map((fault) => (fault === "none" ? WHOLE : { status: "failed", mean: null })),
  );
  for (const fault of faulty.filter((fault) => fault !== "throw")) {
    expect(probe.count(`fault ${fault}`), fault).toBeLessThanOrEqual(3);
  }
  expect(await client.workers()).toMatchObject([{ id: worker.id }]);

  probe.mend();
  await client.resume(id);
  const resumed = await finished(client, id);
  expect(resumed).toMatchObject({ state: "completed", failures: [], failedCells: 0 });
  expect(resumed.progress.reused).toBeGreaterThanOrEqual(1000);
  expect(resumed.progress.computed + resumed.progress.reused).toBe(1000 * faults.length);
  expect(await rowsOf(client, id)).toMatchObject(faults.map(() => WHOLE));
}

describe.for(["embedded", "cluster"])("%s", (mode) => {
  const skip = mode === "cluster" && !hasServers;

  test.skipIf(skip)("a cell that throws, exits, kills or hoards fails alone, and resume retries it", async () => {
    const host = await start(mode, { HSTAR_MAX_REPLICATION_BYTES: "1000000" });
    await expectToFailAlone(host, ["throw", "exit", "none", "kill", "objects", "arrays"]);
  });
});

// The two ways wait out their time-outs together.
test("a cell that hangs fails alone, and resume retries it", async () => {
  const modes = hasServers ? ["embedded", "cluster"] : ["embedded"];
  const settings = { HSTAR_TASK_TIMEOUT_SECONDS: "4" };
  await Promise.all(modes.map(async (mode) => expectToFailAlone(await start(mode, settings), ["hang", "none"])));
});
