import type { OperationName, ThreadAnswer } from "../thread/index.ts";
import type { Crash, CrashKind } from "./compute.ts";
import { createPool, type PoolOptions } from "./pool.ts";

export interface IsolatedRequest {
  readonly name: OperationName;
  readonly input: unknown;
  readonly timeoutSeconds: number;
}

export type IsolatedAnswer = ThreadAnswer | { readonly crash: string; readonly kind: CrashKind };

/** The body of the child process. The work runs in a thread, which leaves this one free to watch it and the parent. */
export function serveIsolated(): void {
  const pool = createPool(JSON.parse(process.argv[2]) as PoolOptions);
  // A signal to the whole process group is the parent's to act on; it must not look like a crash.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  const die = (): void => void process.kill(process.pid, "SIGKILL");
  process.on("disconnect", die);
  if (!process.connected) die();
  process.on("message", async ({ name, input, timeoutSeconds }: IsolatedRequest) => {
    const answer: IsolatedAnswer = await pool
      .send(name, input, { timeoutSeconds })
      .catch(({ message, kind }: Crash) => ({ crash: message, kind }));
    process.send?.(answer);
  });
}
