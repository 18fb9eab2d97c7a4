// The whole product against the kernel alone, and two threads or workers against one. Needs two idle cores.
// npm run bench -- product [embedded] [cluster] [SECONDS]
import { isMainThread } from "node:worker_threads";
import type { HstarClient } from "@hstar/client";
import { scoped } from "../support/cleanup.ts";
import { hstar } from "../support/cli.ts";
import { startEmbedded } from "../support/embedded.ts";
import { fetchServers } from "../support/fetch-servers.ts";
import { runSweep } from "../support/sweeps.ts";
import { checkAtLeast } from "./check.ts";
import { type BareThreads, serveBareThread, startBareThreads } from "./product/bare.ts";
import { replicationsIn, sweepOf } from "./product/workload.ts";
import { startOwnCluster } from "./scale/measure.ts";

/** A shorter sweep is largely starting and ending, so its figures are shown and not judged. */
const FULL_SECONDS = 30;
const LEAST_SHARE = 90;
const LEAST_SPEED_UP = 1.8;
/** The speed of a shared machine drifts, so each figure is the median of this many. */
const ROUNDS = 3;

interface Bench {
  readonly bare: BareThreads;
  readonly seconds: number;
  /** Of each cell, to keep two bare threads busy for `seconds`. */
  readonly replications: number;
}

type Sweep = ReturnType<typeof sweepOf>;

/** From the start of `hstar run` to its end, with the table printed. */
async function commandRate(sweep: Sweep): Promise<number> {
  const start = performance.now();
  const { code, stderr } = await hstar(["run", "-", "--threads", "2"], { input: JSON.stringify(sweep) });
  const computed = ` ${replicationsIn(sweep).toLocaleString("en")} replications computed`;
  if (code !== 0 || !stderr.includes(computed)) throw new Error(`hstar run ended with:\n${stderr}`);
  return sweep.replications / ((performance.now() - start) / 1000);
}

/** From the submission to a running server until the sweep is seen to have ended. */
async function servedRate(sweep: Sweep, client: HstarClient): Promise<number> {
  const start = performance.now();
  const { state, progress } = await runSweep(client, sweep);
  if (state !== "completed" || progress.computed !== replicationsIn(sweep)) {
    throw new Error(`The sweep ended ${state} with ${JSON.stringify(progress)}.`);
  }
  return sweep.replications / ((performance.now() - start) / 1000);
}

async function medianOf(what: string, least: number | null, unit: string, measure: () => Promise<number>) {
  const values: number[] = [];
  while (values.length < ROUNDS) values.push(await scoped(measure));
  values.sort((a, b) => a - b);
  checkAtLeast(what, values[(ROUNDS - 1) / 2], least, unit);
  console.log(`    the median of ${values.map((value) => value.toFixed(2)).join(", ")}`);
}

/** Against the mean of the bare rates just before and just after, in percent. */
async function shareOf({ bare, seconds }: Bench, run: () => Promise<number>): Promise<number> {
  const before = await bare(2, seconds / 10);
  const rate = await run();
  return (200 * rate) / (before + (await bare(2, seconds / 10)));
}

/** `start(n)` gives a new server with n threads, on an empty database. */
async function measureServed(bench: Bench, both: string, start: (threads: number) => Promise<{ client: HstarClient }>) {
  const { seconds, replications } = bench;
  const isJudged = seconds >= FULL_SECONDS;
  await medianOf("a sweep's share of the bare rate", isJudged ? LEAST_SHARE : null, "%", async () => {
    const { client } = await start(2);
    return shareOf(bench, () => servedRate(sweepOf(replications), client));
  });
  await medianOf(`${both} against one`, isJudged ? LEAST_SPEED_UP : null, "x", async () => {
    const sweep = sweepOf(Math.round(replications / 2));
    const rateOn = (threads: number) => scoped(async () => servedRate(sweep, (await start(threads)).client));
    const one = await rateOn(1);
    return (await rateOn(2)) / one;
  });
}

const MODES = {
  async embedded(bench: Bench): Promise<void> {
    console.log("Embedded");
    await measureServed(bench, "two threads", (threads) => startEmbedded(["--threads", `${threads}`]));
    // Starting and making a data folder have their own goal, in the startup benchmark.
    await medianOf("share of `hstar run` in a new folder", null, "%", () =>
      shareOf(bench, () => commandRate(sweepOf(bench.replications))),
    );
  },
  async cluster(bench: Bench): Promise<void> {
    for (const failure of await fetchServers()) console.error(failure);
    console.log("A cluster of one-thread workers, with its API, Postgres and Redis on the same cores");
    await measureServed(bench, "two workers", (workers) => startOwnCluster({ workers }));
  },
};

async function main(args: readonly string[]): Promise<void> {
  const named = Object.entries(MODES).filter(([name]) => args.includes(name));
  const [seconds = FULL_SECONDS, ...rest] = args.filter((arg) => !Object.hasOwn(MODES, arg)).map(Number);
  if (!(seconds >= 1) || rest.length > 0) {
    console.error("Give any of `embedded` and `cluster`, and the seconds that a sweep is to last.");
    process.exit(2);
  }
  const bare = await startBareThreads(import.meta.filename);
  const bench = { bare, seconds, replications: Math.round(seconds * (await bare(2, seconds / 15))) };
  await medianOf("two bare threads against one", null, "x", async () => (await bare(2, 2)) / (await bare(1, 2)));
  for (const [, run] of named.length > 0 ? named : Object.entries(MODES)) await run(bench);
}

// The bare threads run this same bundle.
if (isMainThread) await scoped(() => main(process.argv.slice(2)));
else serveBareThread();
