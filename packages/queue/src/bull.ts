import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { Consumer, Job, JobQueue } from "./queue.ts";

export interface BullOptions {
  readonly url: string;
  readonly prefix: string;
  /** A dead worker's job starts again within about twice this. */
  readonly lockSeconds: number;
  readonly onError: (error: Error) => void;
}

const ANSWER_WITHIN_MS = 2000;
/** Longer than BullMQ's blocking wait for a job, so that only a cut connection is ever this silent. */
const SILENCE_MS = 15_000;

/** While Redis is down, BullMQ waits for ever. */
async function promptly<T>(action: Promise<T>): Promise<T> {
  const timer = new AbortController();
  const late = sleep(ANSWER_WITHIN_MS, undefined, { signal: timer.signal }).then(() => {
    throw new Error("Redis did not answer in time");
  });
  return Promise.race([action, late]).finally(() => timer.abort());
}

export async function connectBullQueue({ url, prefix, lockSeconds, onError }: BullOptions): Promise<JobQueue> {
  const common = { retryStrategy: (tries: number) => Math.min(100 * tries, 1000), socketTimeout: SILENCE_MS };
  // Jobs not added now are added by the reconciler later, so nothing is held for a Redis that is away.
  const producer = new Redis(url, { ...common, enableOfflineQueue: false, maxRetriesPerRequest: 0 });
  const consumer = new Redis(url, { ...common, maxRetriesPerRequest: null, lazyConnect: true });
  for (const redis of [producer, consumer]) redis.on("error", onError);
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
      const worker = new Worker<Job>(fingerprint, (job) => handle(job.data), {
        connection: consumer,
        prefix,
        concurrency,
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
      consumer.disconnect();
    },
  };
}
