import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { hstar } from "../support/cli.ts";
import { startCluster } from "../support/cluster.ts";
import { startEmbedded } from "../support/embedded.ts";
import { hasServers } from "../support/servers.ts";
import { rowsOf, runSweep, studyModule } from "../support/sweeps.ts";

const study = studyModule("scripted");
const scripted = (script, truth0 = 0) => ({
  study: "scripted",
  replications: script.length,
  parameters: { script, truth0 },
  estimators: ["echo"],
});

describe.for(["embedded", "cluster"])("%s", (mode) => {
  const skip = mode === "cluster" && !hasServers;
  let server;
  beforeAll(async () => {
    if (!skip) server = await (mode === "cluster" ? startCluster({ study }) : startEmbedded(["--study", study]));
  });
  const exported = async (table, id, format) => {
    const { stdout } = await hstar([table, id, "--format", format], { env: server.env });
    return format === "json" ? JSON.parse(stdout) : parse(stdout, { columns: true });
  };

  test.skipIf(skip)("undefined and diverged estimates are counted apart, and kept apart in exports", async () => {
    const { id } = await runSweep(server.client, scripted([1, 3, "undefined", "Infinity"], 2));
    expect(await exported("results", id, "json")).toMatchObject([
      {
        status: "ok",
        replications: 4,
        undefined: 1,
        diverged: 1,
        unstable: 0,
        mse: "Infinity",
        q50: 3,
        theoryMse: null,
      },
    ]);
    expect(await exported("results", id, "csv")).toMatchObject([
      { undefined: "1", diverged: "1", mse: "Infinity", theoryMse: "" },
    ]);
    const pairs = (rows) => rows.map((row) => [row.estimate, row.outcome]).slice(1);
    expect(pairs(await exported("replications", id, "json"))).toEqual([
      [3, "ok"],
      [null, "undefined"],
      ["Infinity", "diverged"],
    ]);
    expect(pairs(await exported("replications", id, "csv"))).toEqual([
      ["3", "ok"],
      ["", "undefined"],
      ["Infinity", "diverged"],
    ]);
  });

  test.skipIf(skip)("awkward doubles keep their bits from worker to export", async () => {
    const doubles = [0.30000000000000004, 5e-324, Number.MAX_VALUE, -2.2250738585072014e-308, 1.2345678901234568e22];
    const { id } = await runSweep(server.client, scripted(doubles));
    const each = await runSweep(server.client, {
      ...scripted([0]),
      parameters: {},
      grid: { script: doubles.map((value) => [value]) },
    });
    for (const format of ["json", "csv"]) {
      expect((await exported("replications", id, format)).map((row) => Number(row.estimate))).toEqual(doubles);
      expect((await exported("results", each.id, format)).map((row) => Number(row.mean))).toEqual(doubles);
    }
  });

  test.skipIf(skip)("a series longer than a chunk, a shard and a page comes back whole", async () => {
    const { id } = await runSweep(server.client, { ...scripted([1, 2, 6]), replications: 1_200_000 });
    expect(await rowsOf(server.client, id)).toMatchObject([{ replications: 1_200_000, mean: 3, q50: 2 }]);
    const first = await server.client.page(id, "replications", { limit: 4 });
    const second = await server.client.page(id, "replications", { limit: 2, after: first.next });
    expect([...first.rows, ...second.rows].map((row) => [row.replication, row.estimate])).toEqual([
      [0, 1],
      [1, 2],
      [2, 6],
      [3, 1],
      [4, 2],
      [5, 6],
    ]);
  });
});
