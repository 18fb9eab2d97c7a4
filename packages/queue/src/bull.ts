import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { Consumer, Job, JobQueue } from "./queue.ts";

interface BullOptions {
  readonly url: string;
  readonly prefix: string;
  /** A dead worker's job starts again within about twice this. */
  readonly lockSeconds: number;
  readonly onError: (error: Error) => void;
}

const ANSWER_WITHIN_MS = 2000;
/** How long a request for a job usually blocks. A connection that is silent for a lock period more is made anew. */
const BLOCK_SECONDS = 2;

/** While Redis is down, BullMQ waits for ever. */
async function promptly<T>(action: Promise<T>): Promise<T> {
  const timer = new AbortController();
  const late = sleep(ANSWER_WITHIN_MS, undefined, { signal: timer.signal }).then(() => {
    throw new Error("Redis did not answer in time");
  });
  return Promise.race([action, late]).finally(() => timer.abort());
}

export async function connectBullQueue({ url, prefix, lockSeconds, onError }: BullOptions): Promise<JobQueue> {
  const connect = (options: { enableOfflineQueue?: boolean; maxRetriesPerRequest: number | null }): Redis =>
    new Redis(url, {
      ...options,
      retryStrategy: (tries) => Math.min(100 * tries, 1000),
      socketTimeout: (BLOCK_SECONDS + lockSeconds) * 1000,
    }).on("error", onError);
  // Jobs not added now are added by the reconciler later, so nothing is held for a Redis that is away.
  const producer = connect({ enableOfflineQueue: false, maxRetriesPerRequest: 0 });
  let consumer: Redis | undefined;
  await promptly(once(producer, "ready")).catch(() => {});

  const queues = new Map<string, Queue<Job>>();
  const queueOf = (fingerprint: string): Queue<Job> => {
    const queue =
      queues.get(fingerprint) ??
      new Queue<Job>(fingerprint, { connection: producer, prefix, streams: { events: { maxLen: 100 } } }).on(
        "error",
        onError,
      );
    queues.set(fingerprint, queue);
    return queue;
  };

  return {
    async add(fingerprint, jobs): Promise<void> {
      if (jobs.length === 0) return;
      if (producer.status !== "ready") throw new Error("Redis is unreachable");
      const bulk = jobs.map(({ sweep, task, urgent }) => ({
        name: "task",
        data: { sweep, task },
        // Priority 0 goes first. A kept job would swallow the next one with its id, so none is kept.
        opts: { jobId: `${sweep}-${task}`, priority: urgent ? 0 : 1, removeOnComplete: true, removeOnFail: true },
      }));
      await promptly(queueOf(fingerprint).addBulk(bulk)).catch((error) => {
        // A Queue whose first handshake failed stays broken, so start a new one.
        void queues.get(fingerprint)?.close().catch(onError);
        queues.delete(fingerprint);
        throw error;
      });
    },

    consume(fingerprint, concurrency, handle): Consumer {
      // Not ioredis's lazyConnect: a Worker whose first attempt to connect that way fails never takes a job.
      consumer ??= connect({ maxRetriesPerRequest: null });
      const worker = new Worker<Job>(fingerprint, (job) => handle(job.data), {
        connection: consumer,
        prefix,
        concurrency,
        drainDelay: BLOCK_SECONDS,
        lockDuration: lockSeconds * 1000,
        stalledInterval: lockSeconds * 400,
        // Unfinished starts are counted in Postgres, where they lead to a verdict.
        maxStalledCount: Number.MAX_SAFE_INTEGER,
        runRetryDelay: 1000,
      });
      worker.on("error", onError);
      return {
        limit(jobs): void {
          worker.concurrency = jobs;
        },
        pause: () => worker.pause(true),
        resume: () => worker.resume(),
        close: () => worker.close(),
      };
    },

    isReachable: () =>
      promptly(producer.ping()).then(
        () => true,
        () => false,
      ),

    async close(): Promise<void> {
      await promptly(Promise.all([...queues.values()].map((queue) => queue.close()))).catch(onError);
      producer.disconnect();
      consumer?.disconnect();
    },
  };
}
