// Generates the Prisma client, and an initialised PGlite folder that saves each new data folder some seconds.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { PGlite } from "@electric-sql/pglite";

const require = createRequire(import.meta.url);
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function generateClient() {
  const args = [
    require.resolve("prisma/build/index.js"),
    "generate",
    "--schema",
    path("../../../prisma/schema.prisma"),
  ];
  // `generate` never runs the schema engine, but downloads it unless this names an existing file.
  const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };
  await promisify(execFile)(process.execPath, args, { env });
}

// The time goes into initdb. Migrations take milliseconds, so they are left to the one runner, at start.
async function archiveEmptyDatabase() {
  // Each new data folder unpacks this, so it holds little log and no templates.
  const database = await PGlite.create({
    initDbStartParams: ["--wal-segsize=1"],
    startParams: [...PGlite.defaultStartParams, "-c", "wal_recycle=off"],
  });
  await database.exec("UPDATE pg_database SET datistemplate = false");
  for (const template of ["template0", "template1"]) await database.exec(`DROP DATABASE ${template}`);
  await database.exec("CHECKPOINT");
  const archive = await database.dumpDataDir("gzip");
  await database.close();
  writeFileSync(path("../generated/database.tar.gz"), Buffer.from(await archive.arrayBuffer()));
}

mkdirSync(path("../generated"), { recursive: true });
await Promise.all([generateClient(), archiveEmptyDatabase()]);
