import type { Consumer, Job, JobQueue } from "@hstar/queue";

/**
 * Consumes several queues with `capacity` jobs in hand between them, shared equally by those that have work.
 * A queue with none in hand may always take one, so that a busy study cannot shut another out.
 */
export function consumeAll(
  queue: JobQueue,
  fingerprints: readonly string[],
  capacity: number,
  handle: (job: Job) => Promise<void>,
): Consumer[] {
  const held = fingerprints.map(() => 0);
  const count = (lane: number, change: number): void => {
    held[lane] += change;
    const free = capacity - held.reduce((sum, jobs) => sum + jobs, 0);
    const share = Math.ceil(capacity / Math.max(1, held.filter((jobs) => jobs > 0).length));
    for (const [i, consumer] of consumers.entries()) consumer.limit(Math.max(1, Math.min(share, held[i] + free)));
  };
  const consumers = fingerprints.map((fingerprint, lane) =>
    queue.consume(fingerprint, capacity, (job) => {
      count(lane, 1);
      return handle(job).finally(() => count(lane, -1));
    }),
  );
  return consumers;
}
