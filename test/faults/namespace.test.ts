import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onFinish } from "../support/cleanup.ts";
import { cleanEnvironment, dist } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { pacedStudy, pacedSweep, undisturbedTables } from "../support/paced.ts";
import { runProcess, startProcess } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { advanced, expectUndisturbed, startPacedCluster } from "../support/recovery.ts";
import { hasServers } from "../support/servers.ts";

const ip = (command) => runProcess("ip", command.split(" "));

/** A network namespace whose only route is a private link to this one. */
async function createNamespace() {
  const id = randomBytes(2);
  const name = `hstar${id.toString("hex")}`;
  // 198.18.0.0/15 is reserved for tests of networks.
  const [near, far] = [1, 2].map((end) => `198.18.${id[0]}.${(id[1] & 0xfc) + end}`);
  await ip(`netns add ${name}`);
  onFinish(() => ip(`netns delete ${name}`));
  await ip(`link add ${name} type veth peer name far netns ${name}`);
  onFinish(() => ip(`link delete ${name}`));
  await ip(`address add ${near}/30 dev ${name}`);
  await ip(`-n ${name} address add ${far}/30 dev far`);
  await ip(`link set ${name} up`);
  // The far end is the one switched, so that this side keeps its route and sends nothing elsewhere.
  const setLink = (state) => ip(`-n ${name} link set far ${state}`);
  await setLink("up");
  return { name, near, setLink };
}

test.skipIf(!hasServers)(
  "a worker on another network, cut off and reconnected, finishes the sweep",
  async (context) => {
    const { name, near, setLink } = await createNamespace().catch((error) => {
      console.error(
        `\n!!! SKIPPING THE NETWORK NAMESPACE TEST, which needs Linux, iproute2 and root: ${error.message}\n`,
      );
      return context.skip();
    });
    const file = pacedSweep();
    const [cluster, [expected]] = await Promise.all([startPacedCluster(), undisturbedTables([file])]);
    const env = cleanEnvironment({
      ...cluster.serverEnv,
      DATABASE_URL: (await startProxy(cluster.serverEnv.DATABASE_URL, near)).url,
      REDIS_URL: (await startProxy(cluster.serverEnv.REDIS_URL, near)).url,
      HSTAR_DATABASE_TIMEOUT_SECONDS: "2",
    });
    const command = [process.execPath, join(dist, "cli.js"), "worker", "--threads", "1", "--study", pacedStudy];
    const worker = startProcess("ip", ["netns", "exec", name, ...command], { env, cwd: tempFolder() });
    await worker.waitForOutput(/worker ready/);
    const { id } = await cluster.client.submit(file);
    await advanced(cluster, id);

    await setLink("down");
    await worker.waitForOutput(/database is unavailable/);
    await worker.waitForOutput(/trouble with Redis/);
    expect((await cluster.client.sweep(id)).state).toBe("running");
    await setLink("up");
    await expectUndisturbed(cluster, id, expected);
  },
);
