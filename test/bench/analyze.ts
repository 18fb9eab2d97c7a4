// `npm run bench -- analyze [ROWS] [LOG ...]`: the time and memory of `hstar analyze` on large logs.
// The limits are for 5 million rows on an idle core.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Random, streamKey } from "@hstar/numerics";
import { openScope } from "../support/cleanup.ts";
import { dist } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { check } from "./check.ts";

const FULL_ROWS = 5_000_000;
const [MOST_SECONDS, MOST_MB] = [30, 1000];
/** This many trajectories are under way at once, so that their rows are interleaved. */
const OPEN = 1000;
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** The state after `state`, or the first for null. Null ends the trajectory. */
type Walk = (state: number | null, random: Random) => number | null;

const LOGS: Record<string, Walk> = {
  // Many short trajectories: 100 pages, a checkout and two outcomes.
  funnel(state, random) {
    if (state === null) return random.integer(100);
    if (state > 100) return null;
    return random.uniform() < 0.3 ? Math.max(100, state + 1) : 102;
  },
  // Long ones, on 2,000 states that all lead to each other.
  cycles(state, random) {
    if (state === null) return random.integer(2000);
    return random.uniform() < 0.02 ? null : (state + 1990 + random.integer(21)) % 2000;
  },
};

function writeLog(path: string, walk: Walk, rows: number): void {
  const random = new Random(streamKey(1, "analyze benchmark", null));
  const file = openSync(path, "w");
  let started = 0;
  const begin = () => ({ id: `visitor-${String(started++).padStart(10, "0")}`, step: 0, state: walk(null, random) });
  const open = Array.from({ length: OPEN }, begin);
  writeSync(file, "trajectory,step,state,reward\n");
  for (let written = 0; written < rows; written += OPEN) {
    const lines = open.map((one, i) => {
      const line = `${one.id},${one.step++},s${one.state},${random.uniform().toFixed(2)}\n`;
      one.state = walk(one.state, random);
      if (one.state === null) open[i] = begin();
      return line;
    });
    writeSync(file, lines.join(""));
  }
  closeSync(file);
}

const args = process.argv.slice(2);
const rows = Number(args.find(Number) ?? FULL_ROWS);
const named = Object.keys(LOGS).filter((name) => args.includes(name));
const close = openScope();
try {
  const path = join(tempFolder(), "log.csv");
  for (const name of named.length > 0 ? named : Object.keys(LOGS)) {
    writeLog(path, LOGS[name], rows);
    const command = [join(dist, "cli.js"), "analyze", path, "--compare", "s0,s1", "--format", "json"];
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", PRINT_PEAK, ...command], {
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    const seconds = (performance.now() - start) / 1000;
    if (status !== 0) throw new Error(stderr);
    const solved = JSON.parse(stdout).filter(({ tdSe }: { tdSe: number | null }) => tdSe !== null).length;
    console.log(`${name}: ${rows.toLocaleString("en-US")} rows, ${solved} targets with errors`);
    check("time", seconds, MOST_SECONDS, "s");
    check("peak resident memory", Number(stderr.trim().split("\n").at(-1)) / 1024, MOST_MB, "MB");
  }
} finally {
  await close();
}
