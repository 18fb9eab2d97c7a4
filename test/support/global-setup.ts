import { openScope } from "./cleanup.ts";
import { fetchServers } from "./fetch-servers.ts";
import { findPostgres, findRedis } from "./server-programs.ts";
import { startPostgres, startRedis } from "./servers.ts";

function reportMissing(failures: string[]): void {
  const message = [
    "Postgres and Redis were not found, and could not be fetched.",
    ...failures,
    "Install both, or set HSTAR_TEST_DATABASE_URL and HSTAR_TEST_REDIS_URL.",
  ].join("\n");
  if (process.env.CI) throw new Error(message);
  const rule = "!".repeat(80);
  console.error(`\n${rule}\nSKIPPING EVERY TEST THAT NEEDS REAL SERVERS\n${message}\n${rule}\n`);
}

/** Test processes inherit the environment, and so find the shared pair as they would a given one. */
async function startSharedServers(): Promise<void> {
  const { env } = process;
  if (env.HSTAR_TEST_DATABASE_URL && env.HSTAR_TEST_REDIS_URL && !env.CI) return;
  const failures = await fetchServers();
  if (!findPostgres() || !findRedis()) return reportMissing(failures);
  env.HSTAR_TEST_DATABASE_URL ||= (await startPostgres()).url;
  env.HSTAR_TEST_REDIS_URL ||= (await startRedis()).url;
}

export default async function setup(): Promise<() => Promise<void>> {
  const teardown = openScope();
  try {
    await startSharedServers();
  } catch (error) {
    await teardown();
    throw error;
  }
  return teardown;
}
