import type { Store, SweepDefinition } from "@hstar/store";
import type { InputOf, OperationName, OutputOf } from "../thread/index.ts";

/** What a handler is given. It returns a `TaskResult`, which the runner commits. */
export interface TaskContext {
  readonly sweep: SweepDefinition;
  readonly store: Pick<Store, "sweeps" | "rows" | "chunks" | "tables">;
  /** Runs one of the thread's operations on this sweep. */
  compute<Name extends OperationName>(name: Name, input: Omit<InputOf<Name>, "sweep">): Promise<OutputOf<Name>>;
}
