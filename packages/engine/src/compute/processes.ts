import pLimit from "p-limit";
import type { ThreadAnswer } from "../thread/index.ts";
import type { Compute } from "./compute.ts";

/** A pool of child processes, each of which runs one operation at a time. A crash there ends nothing else. */
export function createProcessPool(count: number, isolate: () => Compute): Compute {
  const all = Array.from({ length: count }, isolate);
  // Last in, first out: a child starts only when those that have started are busy.
  const free = [...all];
  const whenFree = pLimit(count);
  return {
    send: (name, input, options): Promise<ThreadAnswer> =>
      whenFree(() => {
        const child = free.pop() as Compute;
        return child.send(name, input, options).finally(() => free.push(child));
      }),
    async close(): Promise<void> {
      await Promise.all(all.map((child) => child.close()));
    },
  };
}
