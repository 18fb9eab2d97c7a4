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

interface Bench {
  readonly bare: BareThreads;
  readonly seconds: number;
  /** Of each cell, to keep two bare threads busy for `seconds`. */
  readonly replications: number;
}

type Sweep = ReturnType<typeof sweepOf>;

/** From the start of `hstar run` to its end, with the table printed. */
async function commandRate(sweep: Sweep, args: string[], env = {}): Promise<number> {
  const start = performance.now();
  const { code, stderr } = await hstar(["run", "-", ...args], { input: JSON.stringify(sweep), env });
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

async function share({ bare, seconds, replications }: Bench, what: string, run: (sweep: Sweep) => Promise<number>) {
  const before = await bare(2, seconds / 10);
  const rate = await run(sweepOf(replications));
  const after = await bare(2, seconds / 10);
  const [took, ...alone] = [rate, before, after].map((each) => (replications / each).toFixed(1));
  console.log(`${what}: ${took} s; two bare threads would take ${alone[0]} s before it and ${alone[1]} s after`);
  const least = seconds >= FULL_SECONDS ? LEAST_SHARE : null;
  checkAtLeast("share of the bare rate", (200 * rate) / (before + after), least, "%");
}

/** `rate(n, sweep)` runs a sweep on n threads. */
async function speedUp(bench: Bench, what: string, rate: (threads: number, sweep: Sweep) => Promise<number>) {
  const { bare, seconds, replications } = bench;
  const rates: { product: number; bare: number }[] = [];
  for (const threads of [1, 2]) {
    const product = await rate(threads, sweepOf(Math.round(0.4 * replications), 1 + threads));
    rates.push({ product, bare: await bare(threads, seconds / 10) });
  }
  const [one, two] = rates;
  checkAtLeast(what, two.product / one.product, seconds >= FULL_SECONDS ? LEAST_SPEED_UP : null, "x");
  checkAtLeast("two bare threads against one", two.bare / one.bare, null, "x");
}

const MODES = {
  async embedded(bench: Bench): Promise<void> {
    await share(bench, "hstar run in a new folder", (sweep) => commandRate(sweep, ["--threads", "2"]));
    await speedUp(bench, "two threads against one", (threads, sweep) =>
      scoped(async () => servedRate(sweep, (await startEmbedded(["--threads", `${threads}`])).client)),
    );
  },
  async cluster(bench: Bench): Promise<void> {
    for (const failure of await fetchServers()) console.error(failure);
    await scoped(async () => {
      const { env } = await startOwnCluster({ threads: 2 });
      await share(bench, "hstar run on a cluster of one two-thread worker", (sweep) => commandRate(sweep, [], env));
    });
    await speedUp(bench, "two one-thread workers against one", (workers, sweep) =>
      scoped(async () => servedRate(sweep, (await startOwnCluster({ workers })).client)),
    );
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
  for (const [, run] of named.length > 0 ? named : Object.entries(MODES)) await run(bench);
}

// The bare threads run this same bundle.
if (isMainThread) await scoped(() => main(process.argv.slice(2)));
else serveBareThread();
