import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_LIMITS, formatCount, type Limits, limitVariable } from "@hstar/sweep/limits";
import { beforeAll, describe, expect, test } from "vitest";
import { type Cluster, startCluster } from "../support/cluster.ts";
import { root } from "../support/folders.ts";
import { hasServers } from "../support/servers.ts";
import { lqSweep } from "../support/sweeps.ts";
import { call, expectProblem } from "./http.ts";

const MB = 1024 * 1024;
const range = (count: number) => ({ from: 1, to: count, step: 1 });
const cells = (count: number) => ({ h: [0.25], sigma: range(count) });
const variants = (count: number) => [{ "mean-path-td": { alpha: 0.1, updates: range(count) } }];
const lq = (parameters: object) => lqSweep({ replications: 1, parameters: { a: -8, gamma: 0.9, T: 8, ...parameters } });
const vector = (dimension: number) => ({
  ...lqSweep({ study: "lq-vector", replications: 1 }),
  parameters: { drift: { dimension, instance: 1 }, gamma: 0.9, T: 8, B: 1024 },
});
const layered = (W: number, T: number) => ({
  study: "mrp",
  replications: 1,
  parameters: { family: "layered", W, T, trajectories: 10 },
  estimators: ["td"],
});
const nested = (depth: number) => `{"study": ${"[".repeat(depth)}${"]".repeat(depth)}}`;
const lengthy = (B: number) => lq({ B });

/** A file past each default, and no other; then a lower setting, and a file that is only past that. */
const CASES: Record<keyof Limits, [past: string | object, setting: number, pastSetting: string | object]> = {
  yamlBytes: ["#".repeat(MB + 1), 500, "#".repeat(501)],
  jsonBytes: ["{}".padEnd(8 * MB + 1), 900, "{}".padEnd(901)],
  depth: [nested(100_000), 8, nested(8)],
  cells: [lqSweep({ grid: cells(1e12) }), 10, lqSweep({ grid: cells(11) })],
  rows: [
    lqSweep({ grid: cells(1e6), estimators: variants(6) }),
    20,
    lqSweep({ grid: cells(7), estimators: variants(3) }),
  ],
  rowsPerCell: [lqSweep({ estimators: variants(100_001) }), 5, lqSweep({ estimators: variants(6) })],
  estimates: [lqSweep({ grid: cells(201), replications: 5e6 }), 1000, lqSweep({ replications: 251 })],
  coreHours: [{ ...lengthy(2e10), replications: 5e6 }, 0.0001, { ...lengthy(1e7), replications: 200 }],
  replications: [lqSweep({ replications: 5_000_001 }), 300, lqSweep({ replications: 301 })],
  replicationSeconds: [lengthy(1e13), 1, lengthy(1e10)],
  replicationBytes: [
    { ...lengthy(2e8), estimators: [{ "offline-td": { alpha: 0.1, epochs: 2 } }] },
    8 * MB,
    { ...lengthy(4e6), estimators: [{ "offline-td": { alpha: 0.1, epochs: 2 } }] },
  ],
  dimensions: [vector(17), 2, vector(3)],
  states: [layered(1, 100_002), 50, layered(1, 52)],
  transitions: [layered(1000, 4), 100, layered(10, 4)],
};
const names = Object.keys(CASES) as (keyof Limits)[];

describe.skipIf(!hasServers)("limits", () => {
  let usual: Cluster;
  let strict: Cluster;
  beforeAll(async () => {
    const env = Object.fromEntries(names.map((name) => [limitVariable(name), `${CASES[name][1]}`]));
    [usual, strict] = await Promise.all([startCluster({ workers: 0 }), startCluster({ workers: 0, env })]);
  });

  test.each(names)("%s is refused by name, at its default and at its setting", async (name) => {
    const [past, setting, pastSetting] = CASES[name];
    const status = name === "yamlBytes" || name === "jsonBytes" ? 413 : 422;
    const submit = (api: Cluster, body: string | object) => call(api, "POST /v1/sweeps", { body });
    const named = (limit: number) => `the limit is ${limit < 1 ? limit : formatCount(limit)} (${limitVariable(name)})`;
    expectProblem(await submit(usual, past), status, "over_limit", named(DEFAULT_LIMITS[name]));
    expectProblem(await submit(strict, pastSetting), status, "over_limit", named(setting));
    expect((await submit(usual, pastSetting)).text).not.toContain("over_limit");
  });

  test("a sweep that just meets its limits is accepted", async () => {
    const body = JSON.stringify(lqSweep({ grid: cells(10), replications: 50 })).padEnd(900);
    expect((await call(strict, "POST /v1/sweeps", { body })).status).toBe(202);
  });
});

test.each(names)("the manual gives the default of %s", (name) => {
  const limit = DEFAULT_LIMITS[name];
  const shown = name.endsWith("Bytes") ? `${limit / MB} MB` : formatCount(limit);
  const page = readFileSync(join(root, "docs", "limits.md"), "utf8");
  expect(page.replace(/ +/g, " ")).toContain(`| ${shown} | \`${limitVariable(name)}\` |`);
});
