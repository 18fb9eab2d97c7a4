import { ExitCode } from "./exit-code.ts";

export class Interrupted extends Error {}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** Under `npm start` one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MILLISECONDS = 1000;

/** The first Ctrl-C aborts the signal, so that the work can end tidily. A later one exits at once. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const interrupt = (): void => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > ECHO_MILLISECONDS) process.exit(ExitCode.interrupted);
    controller.abort(new Interrupted("Interrupted."));
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    const result = await work(controller.signal);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    // Node's own functions wrap the reason for an abort in an AbortError.
    throw error instanceof Error && error.cause instanceof Interrupted ? error.cause : error;
  } finally {
    // Once interrupted they stay, or the echo could kill the process before it exits with its own code.
    if (firstAt === undefined) for (const name of SIGNALS) process.off(name, interrupt);
  }
}
