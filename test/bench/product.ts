// The whole product against the kernel alone, and two threads or workers against one. Needs two idle cores.
// npm run bench -- product [embedded] [cluster] [command] [SECONDS]
import { isMainThread } from "node:worker_threads";
import type { HstarClient } from "@hstar/client";
import { scoped } from "../support/cleanup.ts";
import { hstar } from "../support/cli.ts";
import { startEmbedded } from "../support/embedded.ts";
import { fetchServers } from "../support/fetch-servers.ts";
import { runSweep } from "../support/sweeps.ts";
import { checkAtLeast, checkMedian } from "./check.ts";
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

function report(what: string, values: number[], least: number | null, unit: string): void {
  checkMedian(values, (median) => checkAtLeast(what, median, least, unit));
}

async function inRounds<T>(measure: () => Promise<T>): Promise<T[]> {
  const rounds: T[] = [];
  while (rounds.length < ROUNDS) rounds.push(await scoped(measure));
  return rounds;
}

/** The product's rate, and the mean of the bare rates just before and just after it. */
async function ratesOf({ bare, seconds }: Bench, threads: number, run: () => Promise<number>) {
  const before = await bare(threads, seconds / 6);
  const product = await run();
  return { product, bare: (before + (await bare(threads, seconds / 6))) / 2 };
}

/** `start(n)` gives a new server with n threads, on an empty database. */
async function measureServed(bench: Bench, both: string, start: (threads: number) => Promise<{ client: HstarClient }>) {
  const ratesOn = (threads: number) =>
    scoped(async () => {
      const { client } = await start(threads);
      return ratesOf(bench, threads, () => servedRate(sweepOf(bench.replications), client));
    });
  const rounds = await inRounds(async () => ({ one: await ratesOn(1), two: await ratesOn(2) }));
  const goal = (least: number): number | null => (bench.seconds >= FULL_SECONDS ? least : null);
  const shares = rounds.map(({ two }) => (100 * two.product) / two.bare);
  const speedUps = (of: "product" | "bare"): number[] => rounds.map(({ one, two }) => two[of] / one[of]);
  report("a sweep's share of the bare rate", shares, goal(LEAST_SHARE), "%");
  report(`${both} against one`, speedUps("product"), goal(LEAST_SPEED_UP), "x");
  report("two bare threads against one", speedUps("bare"), null, "x");
}

const MODES = {
  async embedded(bench: Bench): Promise<void> {
    console.log("Embedded");
    await measureServed(bench, "two threads", (threads) => startEmbedded(["--threads", `${threads}`]));
  },
  async cluster(bench: Bench): Promise<void> {
    for (const failure of await fetchServers()) console.error(failure);
    console.log("A cluster of one-thread workers, with its API, Postgres and Redis on the same cores");
    await measureServed(bench, "two workers", (workers) => startOwnCluster({ workers }));
  },
  /** This adds starting and making a data folder, which have their own goal in the startup benchmark. */
  async command(bench: Bench): Promise<void> {
    console.log("`hstar run` in a new folder");
    const rounds = await inRounds(() => ratesOf(bench, 2, () => commandRate(sweepOf(bench.replications))));
    const shares = rounds.map(({ product, bare }) => (100 * product) / bare);
    report("the command's share of the bare rate", shares, null, "%");
  },
};

async function main(args: readonly string[]): Promise<void> {
  const named = Object.entries(MODES).filter(([name]) => args.includes(name));
  const [seconds = FULL_SECONDS, ...rest] = args.filter((arg) => !Object.hasOwn(MODES, arg)).map(Number);
  if (!(seconds >= 1) || rest.length > 0) {
    console.error("Give any of `embedded`, `cluster` and `command`, and the seconds that a sweep is to last.");
    process.exit(2);
  }
  const bare = await startBareThreads(import.meta.filename);
  const bench = { bare, seconds, replications: Math.round(seconds * (await bare(2, seconds / 15))) };
  for (const [, run] of named.length > 0 ? named : Object.entries(MODES)) await run(bench);
}

// The bare threads run this same bundle.
if (isMainThread) await scoped(() => main(process.argv.slice(2)));
else serveBareThread();
