import { once } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import { onFinish } from "../../support/cleanup.ts";
import { bareRate } from "./workload.ts";

/** The summed rate of this many threads that do nothing but call the study, for this long. */
export type BareThreads = (threads: number, seconds: number) => Promise<number>;

export function serveBareThread(): void {
  parentPort?.on("message", (seconds: number) => parentPort?.postMessage(bareRate(seconds)));
}

/** Starts two threads from a script that calls `serveBareThread`, and lets them compile the kernels. */
export async function startBareThreads(script: string): Promise<BareThreads> {
  const workers = [new Worker(script), new Worker(script)];
  onFinish(() => Promise.all(workers.map((worker) => worker.terminate())));
  const measure: BareThreads = async (threads, seconds) => {
    const rates = workers.slice(0, threads).map(async (worker): Promise<number> => {
      worker.postMessage(seconds);
      return (await once(worker, "message"))[0];
    });
    return (await Promise.all(rates)).reduce((sum, rate) => sum + rate);
  };
  await measure(workers.length, 1);
  return measure;
}
