// Queries and exports on large tables. Needs two idle cores.
// npm run bench -- tables [embedded] [cluster] [ROWS]
import { createReadStream } from "node:fs";
import { join } from "node:path";
import type { TableQuery } from "@hstar/client";
import { openScope } from "../support/cleanup.ts";
import { type Environment, hstar } from "../support/cli.ts";
import { startCluster } from "../support/cluster.ts";
import { startEmbedded } from "../support/embedded.ts";
import { fetchServers } from "../support/fetch-servers.ts";
import { tempFolder } from "../support/folders.ts";
import { startPostgres, startRedis } from "../support/servers.ts";
import { runSweep } from "../support/sweeps.ts";
import { check } from "./check.ts";
import { sweepOf, THREADS } from "./scale/measure.ts";

const FULL_ROWS = 300_000;
const VARIANTS = 3;
const PAGE_MS = 500;
const EXPORT_SECONDS = 15;
const FULL_ESTIMATES = 2_000_000;
const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=256" };

const SERVERS = {
  embedded: () => startEmbedded(["--threads", `${THREADS}`], { env: SMALL_HEAP }),
  async cluster() {
    for (const failure of await fetchServers()) console.error(failure);
    const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
    return startCluster({ threads: THREADS, env: { ...SMALL_HEAP, DATABASE_URL: postgres.url, REDIS_URL: redis.url } });
  },
};
type Mode = keyof typeof SERVERS;

const FIRST_PAGES: Record<string, TableQuery> = {
  filtered: { where: ["estimator=lstd", "N>=8"] },
  "only the last rows": { where: ["a=-1", "gamma=0.99"] },
  "no row, by a measure": { where: ["mse<0"] },
  sorted: { sort: ["-mse"] },
  "filtered and sorted": { where: ["estimator=lstd", "N>=8"], sort: ["mse"] },
};

async function timed<T>(work: () => Promise<T>): Promise<[ms: number, result: T]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

async function requireRows(csv: AsyncIterable<Uint8Array>, rows: number): Promise<void> {
  let lines = 0;
  for await (const bytes of csv) for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lines++;
  if (lines !== rows + 1) throw new Error(`${lines - 1} of ${rows} rows arrived.`);
}

async function exportSeconds(env: Environment, args: string[], rows: number): Promise<number> {
  const file = join(tempFolder(), "table.csv");
  const [ms, { code, stderr }] = await timed(() => hstar([...args, "--out", file], { env: { ...env, ...SMALL_HEAP } }));
  if (code !== 0) throw new Error(stderr);
  await requireRows(createReadStream(file), rows);
  return ms / 1000;
}

async function run(mode: Mode, rows: number): Promise<void> {
  const { client, env } = await SERVERS[mode]();
  const judged = (limit: number): number | null => (rows === FULL_ROWS ? limit : null);
  const { id } = await runSweep(client, sweepOf(rows / VARIANTS));
  console.log(`${mode}, ${rows} rows, with heaps of 256 MB`);
  for (const [name, query] of Object.entries(FIRST_PAGES)) {
    const times: number[] = [];
    for (let i = 0; i < 3; i++) times.push((await timed(() => client.page(id, "results", query)))[0]);
    check(`first page, ${name}`, times.sort((a, b) => a - b)[1], judged(PAGE_MS), "ms");
  }
  const [ms] = await timed(async () => {
    const { body } = await client.download(id, "results", "csv");
    await requireRows(body as unknown as AsyncIterable<Uint8Array>, rows);
  });
  check("CSV from the API", ms / 1000, judged(EXPORT_SECONDS), "s");
  check("CSV from the CLI", await exportSeconds(env, ["results"], rows), judged(EXPORT_SECONDS), "s");
  check("sorted CSV from the CLI", await exportSeconds(env, ["results", "--sort", "-mse"], rows), null, "s");

  const estimates = (FULL_ESTIMATES * rows) / FULL_ROWS;
  const limited = ["replications", "--limit", `${estimates}`];
  check(`${estimates} replications from the CLI`, await exportSeconds(env, limited, estimates), null, "s");
}

const args = process.argv.slice(2);
const modes = (Object.keys(SERVERS) as Mode[]).filter((mode) => args.includes(mode));
const [rows = FULL_ROWS] = args.filter((arg) => !Object.hasOwn(SERVERS, arg)).map(Number);
if (!(rows > 0 && rows % 3000 === 0)) {
  console.error("Give any of `embedded` and `cluster`, and a number of rows that is a multiple of 3000.");
  process.exit(2);
}
for (const mode of modes.length > 0 ? modes : (Object.keys(SERVERS) as Mode[])) {
  const finish = openScope();
  await run(mode, rows).finally(finish);
}
