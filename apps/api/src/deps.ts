import type { Log, Planner } from "@hstar/engine";
import type { Store } from "@hstar/store";

export interface SweepKey {
  readonly id: string;
  readonly fingerprint: string;
}

/** All that differs between the cluster and the embedded default is in `start`, `waitingFor` and `queueIsReachable`. */
export interface ApiDeps {
  readonly store: Store;
  readonly planner: Planner;
  /** Sees that a stored sweep gets computed. */
  start(sweep: SweepKey): Promise<void>;
  /** Why an unfinished sweep cannot move; null if it can. */
  waitingFor(sweep: SweepKey & { readonly study: string }): Promise<string | null>;
  queueIsReachable(): Promise<boolean>;
  readonly token: string;
  readonly log: Log;
}
