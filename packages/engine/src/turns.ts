import pLimit from "p-limit";

type Operation = () => Promise<void>;

/** Runs an action when a thread is free. `pilot` is the id of its sweep if that is a small one, and else null. */
export type WhenFree = <T>(pilot: string | null, action: () => Promise<T>) => Promise<T>;

const LONG_WAIT_MS = 500;
const TURN_MS = 1500;
const KEEP_MS = 250;

/**
 * Threads go in order of asking. But a pilot is a chain of brief operations, and would wait for another sweep's shard
 * before each. So after a long wait it keeps its thread for a turn, while it comes back promptly.
 */
export function shareThreads(threads: number): WhenFree {
  const whenFree = pLimit(threads);
  const kept = new Map<string, (next: Operation | null) => void>();

  const keepFor = (pilot: string): Promise<Operation | null> =>
    new Promise((resolve) => {
      const lapse = setTimeout(() => hand(null), KEEP_MS);
      function hand(next: Operation | null): void {
        clearTimeout(lapse);
        kept.delete(pilot);
        resolve(next);
      }
      kept.set(pilot, hand);
    });

  async function takeTurn(pilot: string | null, first: Operation, asked: number): Promise<void> {
    const begun = performance.now();
    await first();
    if (pilot === null || begun - asked < LONG_WAIT_MS) return;
    while (performance.now() - begun < TURN_MS && !kept.has(pilot)) {
      const next = await keepFor(pilot);
      if (!next) return;
      await next();
    }
  }

  return (pilot, action) =>
    new Promise((resolve, reject) => {
      const operation: Operation = () => action().then(resolve, reject);
      const hand = pilot === null ? undefined : kept.get(pilot);
      if (hand) hand(operation);
      else void whenFree(takeTurn, pilot, operation, performance.now());
    });
}
