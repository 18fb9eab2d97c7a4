import type { OperationName, ThreadAnswer } from "../thread/index.ts";
import type { Compute, Crash, CrashKind } from "./compute.ts";
import { createPool, type PoolOptions } from "./pool.ts";

export interface IsolatedRequest {
  /** The same in every request. It holds users' code, which may be too long for a command line. */
  readonly pool: PoolOptions;
  readonly name: OperationName;
  readonly input: unknown;
  readonly timeoutSeconds: number;
}

export type IsolatedAnswer = ThreadAnswer | { readonly crash: string; readonly kind: CrashKind };

/** The body of the child process. The work runs in a thread, which leaves this one free to watch it and the parent. */
export function serveIsolated(): void {
  let thread: Compute | undefined;
  // A signal to the whole process group is the parent's to act on; it must not look like a crash.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  const die = (): void => void process.kill(process.pid, "SIGKILL");
  process.on("disconnect", die);
  if (!process.connected) die();
  process.on("message", async ({ pool, name, input, timeoutSeconds }: IsolatedRequest) => {
    thread ??= createPool(pool);
    const answer: IsolatedAnswer = await thread
      .send(name, input, { timeoutSeconds })
      .catch(({ message, kind }: Crash) => ({ crash: message, kind }));
    process.send?.(answer);
  });
}
