import { setTimeout as sleep } from "node:timers/promises";

/** Repeats an action, never two at once, until the returned function is called; that waits for the last one. */
export function every(
  seconds: number,
  action: () => Promise<void>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stop = new AbortController();
  const loop = (async () => {
    while (!stop.signal.aborted) {
      await action().catch(onError);
      await sleep(seconds * 1000, undefined, { signal: stop.signal }).catch(() => {});
    }
  })();
  return () => {
    stop.abort();
    return loop;
  };
}
