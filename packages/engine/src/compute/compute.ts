import { HstarError } from "@hstar/study";
import type { InputOf, OperationName, OutputOf, ThreadAnswer } from "../thread/index.ts";

export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly timeoutSeconds: number;
}

/** Somewhere off the event loop to run the thread's operations. */
export interface Compute {
  send(name: OperationName, input: unknown, options: CallOptions): Promise<ThreadAnswer>;
  close(): Promise<void>;
}

export type CrashKind = "time" | "memory" | "death";

/** An operation did not return: it hung, ran out of memory or killed its thread. */
export class Crash extends Error {
  readonly kind: CrashKind;

  constructor(kind: CrashKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** An operation threw something other than an HstarError. It would do so again. */
export class OperationError extends Error {}

export async function call<Name extends OperationName>(
  compute: Compute,
  name: Name,
  input: InputOf<Name>,
  options: CallOptions,
): Promise<{ output: OutputOf<Name>; seconds: number }> {
  const answer = await compute.send(name, input, options);
  if ("problem" in answer) throw new HstarError(answer.problem);
  if ("error" in answer) throw new OperationError(answer.error);
  return { output: answer.output as OutputOf<Name>, seconds: answer.seconds };
}
