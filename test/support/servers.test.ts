import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { openScope } from "./cleanup.ts";
import { tempFolder } from "./folders.ts";
import { canStartServers, freshDatabase, hasServers, query, startPostgres, startRedis } from "./servers.ts";

test.skipIf(!hasServers)("a test's database and folder are gone when it finishes", async () => {
  const finish = openScope();
  const [database, folder] = [await freshDatabase(), tempFolder()];
  expect(await query(database, "SELECT 1 AS one")).toEqual([{ one: 1 }]);
  await finish();
  await expect(query(database, "SELECT 1")).rejects.toThrow(/does not exist/);
  expect(existsSync(folder)).toBe(false);
});

test.skipIf(!canStartServers)("a test's own servers restart at the same address", async () => {
  const servers = await Promise.all([startPostgres({ maxConnections: 17 }), startRedis()]);
  const [{ url }] = servers;
  await Promise.all(servers.map((server) => server.stop()));
  await expect(query(url, "SELECT 1")).rejects.toThrow(/ECONNREFUSED/);
  await Promise.all(servers.map((server) => server.start()));
  expect(await query(url, "SHOW max_connections")).toEqual([{ max_connections: "17" }]);
});
