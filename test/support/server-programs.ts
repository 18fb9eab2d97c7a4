import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { root } from "./folders.ts";

interface Program {
  path: string;
  env: NodeJS.ProcessEnv;
}

/** Postgres refuses to run as root. */
export const unprivileged: { uid?: number; gid?: number } = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

/** Where fetched servers are unpacked: Debian's in debian/, conda-forge's in conda/. */
export function fetchedFolder(): string {
  return process.env.HSTAR_TEST_SERVERS ?? join(root, ".cache", "servers");
}

function subfolders(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function postgresFolders(prefix: string): string[] {
  return subfolders(join(prefix, "usr/lib/postgresql"))
    .reverse()
    .map((version) => join(version, "bin"));
}

function find(names: string[]): Program | undefined {
  const debian = join(fetchedFolder(), "debian");
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    ...postgresFolders("/"),
    ...postgresFolders(debian),
    join(debian, "usr/bin"),
    join(fetchedFolder(), "conda/bin"),
  ];
  const path = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  if (!path) return undefined;
  const libraries = [...subfolders(join(debian, "usr/lib")), ...subfolders(join(debian, "lib"))];
  const LD_LIBRARY_PATH = path.startsWith(debian) ? libraries.join(delimiter) : process.env.LD_LIBRARY_PATH;
  return { path, env: { PATH: process.env.PATH, LC_ALL: "C", LD_LIBRARY_PATH } };
}

export function findPostgres(): (Program & { initdb: string }) | undefined {
  const postgres = find(["postgres"]);
  return postgres && { ...postgres, initdb: join(dirname(realpathSync(postgres.path)), "initdb") };
}

export function findRedis(): Program | undefined {
  return find(["redis-server", "valkey-server"]);
}
