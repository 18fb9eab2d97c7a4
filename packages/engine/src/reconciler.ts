import type { JobQueue } from "@hstar/queue";
import type { Store } from "@hstar/store";
import { messageOf } from "@hstar/study";
import { every } from "./every.ts";
import type { Log } from "./log.ts";

interface SweepKey {
  readonly id: string;
  readonly fingerprint: string;
}

interface ReconcilerDeps {
  readonly store: Store;
  readonly queue: JobQueue;
  /** `adopted` suits a command that should compute its own sweep and not whatever else lies unfinished. */
  readonly scope: "all" | "adopted";
  readonly log: Log;
}

const PERIOD_SECONDS = 2;
/** A sweep with no more tasks than this queues them all, or each brief one of a pilot would wait for a long one. */
const FEW_TASKS = 12;

/** Makes the queue agree with the database. Every method is safe to run in any number of processes at once. */
export class Reconciler {
  readonly #deps: ReconcilerDeps;
  readonly #adopted = new Set<string>();
  #threads = new Map<string, number>();

  constructor(deps: ReconcilerDeps) {
    this.#deps = deps;
  }

  /** Starts the timer that makes up for lost jobs. Returns the function that stops it. */
  start(): () => Promise<void> {
    const onError = (error: unknown): void => this.#deps.log.warn({ error: messageOf(error) }, "could not reconcile");
    return every(PERIOD_SECONDS, () => this.#tick(), onError);
  }

  covers(id: string): boolean {
    return this.#deps.scope === "all" || this.#adopted.has(id);
  }

  /**
   * Tops up a sweep's window of queued tasks. Every sweep has the same window, enough to keep all the threads
   * busy, and jobs go in order of arrival: so sweeps take turns, and the queue stays short.
   */
  async feed({ id, fingerprint }: SweepKey): Promise<void> {
    const window = 2 * (this.#threads.get(fingerprint) ?? 1) + 2;
    await this.#enqueue({ id, fingerprint }, await this.#deps.store.tasks.refill(id, window, FEW_TASKS));
  }

  /** Also queues again the tasks that are marked as queued, whose jobs may have been lost. */
  async adopt(sweep: SweepKey): Promise<void> {
    if (this.#deps.scope === "adopted") this.#adopted.add(sweep.id);
    await this.#enqueue(sweep, await this.#deps.store.tasks.queued(sweep.id));
    await this.feed(sweep);
  }

  async countThreads(): Promise<void> {
    const threads = new Map<string, number>();
    for (const worker of await this.#deps.store.workers.live()) {
      for (const fingerprint of worker.fingerprints)
        threads.set(fingerprint, (threads.get(fingerprint) ?? 0) + worker.threads);
    }
    this.#threads = threads;
  }

  #enqueue({ id, fingerprint }: SweepKey, tasks: readonly { id: string; urgent: boolean }[]): Promise<void> {
    return this.#deps.queue.add(
      fingerprint,
      tasks.map(({ id: task, urgent }) => ({ sweep: id, task, urgent })),
    );
  }

  async #tick(): Promise<void> {
    const { store, scope } = this.#deps;
    await this.countThreads();
    if (!(await store.deployment.takeTurn(0.9 * PERIOD_SECONDS))) return;
    for (const sweep of await store.sweeps.unfinished(scope === "all" ? undefined : [...this.#adopted])) {
      await this.adopt(sweep);
    }
  }
}
