import { setTimeout as sleep } from "node:timers/promises";

type Falsy = false | 0 | "" | null | undefined;

/** Polls until `condition` gives something truthy, and returns that. An error it throws ends the wait. */
export async function until<T>(
  condition: () => T | Falsy | Promise<T | Falsy>,
  { timeout = 60_000, interval = 50 } = {},
): Promise<T> {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Still false after ${timeout} ms: ${condition}`);
    await sleep(interval);
  }
}
