import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "./folders.ts";
import { runProcess } from "./processes.ts";
import { fetchedFolder, findPostgres, findRedis, unprivileged } from "./server-programs.ts";

/** With lists and a cache of its own, apt needs no root, and downloads just what this system lacks. */
async function unpackFromDebian(target: string): Promise<void> {
  const state = tempFolder();
  for (const folder of ["lists", "archives"]) mkdirSync(join(state, folder, "partial"), { recursive: true });
  const settings = [`Dir::State::Lists=${state}/lists`, `Dir::Cache=${state}`, "Debug::NoLocking=1"];
  const apt = (...args: string[]) => runProcess("apt-get", [...settings.flatMap((line) => ["-o", line]), ...args]);
  await apt("update");
  await apt("install", "--yes", "--download-only", "--no-install-recommends", "postgresql", "redis-server");

  const unpacking = `${target}.${process.pid}`;
  mkdirSync(unpacking, { recursive: true });
  for (const name of readdirSync(join(state, "archives")).filter((name) => name.endsWith(".deb"))) {
    await runProcess("dpkg", ["--extract", join(state, "archives", name), unpacking]);
  }
  rmSync(target, { recursive: true, force: true });
  renameSync(unpacking, target);
}

async function installFromCondaForge(target: string): Promise<void> {
  const packages = ["postgresql", "valkey-server"];
  await runProcess("micromamba", [
    "create",
    "-y",
    "-p",
    target,
    "--override-channels",
    "-c",
    "conda-forge",
    ...packages,
  ]);
}

/** Root runs Postgres as another user, who cannot reach a checkout in a private folder. */
function moveWithinReach(): void {
  const postgres = findPostgres();
  if (!postgres?.path.startsWith(fetchedFolder())) return;
  if (spawnSync(postgres.path, ["--version"], { ...unprivileged, cwd: "/", env: postgres.env }).status === 0) return;
  const copy = tempFolder();
  cpSync(fetchedFolder(), copy, { recursive: true, verbatimSymlinks: true });
  chmodSync(copy, 0o755);
  process.env.HSTAR_TEST_SERVERS = copy;
}

/** Fetches Postgres and Redis if either is missing. Returns why each source that was tried failed. */
export async function fetchServers(): Promise<string[]> {
  const failures: string[] = [];
  for (const [source, fetchInto] of Object.entries({ debian: unpackFromDebian, conda: installFromCondaForge })) {
    if (findPostgres() && findRedis()) break;
    const target = join(fetchedFolder(), source);
    console.error(`Fetching Postgres and Redis for the tests into ${target}...`);
    await fetchInto(target).catch((error) => failures.push(error.message));
  }
  moveWithinReach();
  return failures;
}
