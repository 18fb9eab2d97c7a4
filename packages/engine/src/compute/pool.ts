import { messageOf } from "@hstar/study";
import pLimit from "p-limit";
import { Piscina } from "piscina";
import type { ThreadAnswer, ThreadRequest } from "../thread/index.ts";
import { type Compute, Crash } from "./compute.ts";

export interface PoolOptions {
  /** The URL of a script whose default export comes from `serveOperations`. */
  readonly threadFile: string;
  /** Handed to that script, which loads users' studies from them. */
  readonly modules: readonly unknown[];
  readonly threads: number;
  /** Threads started at once and kept. The others come and go with the work. */
  readonly warmThreads: number;
  readonly heapBytes: number;
  /** For the whole process. Typed arrays lie outside the heap, so only this bounds them. */
  readonly residentBytes: number;
}

const TICK_MS = 50;
/** For a thread to start and load its studies, perhaps from a slow shared disk. */
const START_SECONDS = 120;
const MB = 1024 * 1024;

/** Time is counted in ticks, so that a suspended process or a sleeping laptop uses none of it up. */
function watch(
  begun: Int32Array,
  timeoutSeconds: number,
  residentBytes: number,
  stop: (crash: Crash) => void,
): () => void {
  let starting = 0;
  let running = 0;
  const timer = setInterval(() => {
    if (Atomics.load(begun, 0) === 0) starting += TICK_MS / 1000;
    else running += TICK_MS / 1000;
    if (starting > START_SECONDS) {
      stop(new Crash("death", `Its thread did not load the studies within ${START_SECONDS} s.`));
    } else if (running > timeoutSeconds) {
      stop(new Crash("time", `It did not finish within ${Math.round(timeoutSeconds)} s.`));
    } else if (process.memoryUsage.rss() > residentBytes) {
      stop(new Crash("memory", `It ran out of memory (over ${Math.round(residentBytes / MB)} MB).`));
    }
  }, TICK_MS);
  return () => clearInterval(timer);
}

export function createPool(options: PoolOptions): Compute {
  const { threadFile, modules, threads, warmThreads, heapBytes, residentBytes } = options;
  const piscina = new Piscina<ThreadRequest, ThreadAnswer>({
    filename: threadFile,
    minThreads: warmThreads,
    maxThreads: threads,
    idleTimeout: 30_000,
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: Math.ceil(heapBytes / MB) },
  });
  // An idle thread that dies is replaced; a busy one fails its call.
  piscina.on("error", () => {});
  // Calls wait here and not in Piscina, so that their time starts when they do.
  const whenFree = pLimit(threads);

  return {
    send: (name, input, { signal, timeoutSeconds }) =>
      whenFree(async () => {
        signal?.throwIfAborted();
        const stopper = new AbortController();
        const cancel = (): void => stopper.abort(signal?.reason);
        signal?.addEventListener("abort", cancel);
        const begun = new Int32Array(new SharedArrayBuffer(4));
        const unwatch = watch(begun, timeoutSeconds, residentBytes, (crash) => stopper.abort(crash));
        try {
          return await piscina.run({ name, input, modules, begun }, { signal: stopper.signal });
        } catch (error) {
          stopper.signal.throwIfAborted();
          throw (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY"
            ? new Crash("memory", `It ran out of memory (over ${Math.round(heapBytes / MB)} MB of objects).`)
            : new Crash("death", `Its thread stopped (${messageOf(error).replace("worker exited", "it exited")}).`);
        } finally {
          unwatch();
          signal?.removeEventListener("abort", cancel);
        }
      }),
    close: () => piscina.destroy(),
  };
}
