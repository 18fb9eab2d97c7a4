// Asking the server, from a component: reads that keep themselves fresh, and actions that are tried once.
import { isHstarError, messageOf, type Problem } from "@hstar/study";
import { useEffect, useState } from "preact/hooks";
import { signOut } from "./session.ts";
import { SharedValue } from "./shared-value.ts";

/** How often to look at what is moving, and at what only someone else could change. */
export const LIVE_MS = 1000;
export const IDLE_MS = 5000;
const RETRY_MS = 2000;

/** Why the server cannot answer, while it cannot. */
export const outage = new SharedValue<Problem | null>(null);

export function problemOf(error: unknown): Problem {
  if (isHstarError(error)) return error.problem;
  return { code: "page_failed", message: messageOf(error), remedy: "Reload the page." };
}

/** As `problemOf`, and ends the session if it was the token that failed. */
function noteFailure(error: unknown): Problem {
  const problem = problemOf(error);
  if (problem.status === 401) signOut({ refused: true });
  return problem;
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Browsers draw no frames for a hidden tab, so one that nobody sees asks nothing. */
function seen(): Promise<unknown> {
  return new Promise(requestAnimationFrame);
}

export interface Read<T> {
  readonly value?: T;
  readonly problem?: Problem;
  /** The value or problem, if any, is still that of an earlier key. */
  readonly stale: boolean;
}

interface ReadOptions<T> {
  /** The milliseconds until it is read again; null for never. */
  readonly again?: (value: T) => number | null;
  /** Milliseconds for which a changed key must rest, as while someone types. */
  readonly settle?: number;
}

/** Reads whenever `key` changes. Through an outage it keeps the last value and tries until the server is back. */
export function useRead<T>(key: unknown, read: () => Promise<T>, { again, settle = 0 }: ReadOptions<T> = {}): Read<T> {
  const wanted = JSON.stringify(key);
  const [state, setState] = useState<{ key?: string; value?: T; problem?: Problem }>({});
  useEffect(() => {
    let current = true;
    /** Returns the milliseconds until the next attempt. */
    async function attempt(): Promise<number | null> {
      try {
        const value = await read();
        if (!current) return null;
        outage.set(null);
        setState({ key: wanted, value });
        return again?.(value) ?? null;
      } catch (error) {
        if (!current) return null;
        const problem = noteFailure(error);
        const passes = problem.status === 503 || problem.status === 429;
        outage.set(passes ? problem : null);
        if (passes) return RETRY_MS;
        setState({ key: wanted, problem });
        return null;
      }
    }
    async function keepReading(): Promise<void> {
      if (state.key !== undefined) await pause(settle);
      while (current) {
        const wait = await attempt();
        if (wait === null) return;
        await pause(wait).then(seen);
      }
    }
    keepReading();
    return () => {
      current = false;
    };
  }, [wanted]);
  return { value: state.value, problem: state.problem, stale: state.key !== wanted };
}

interface Action {
  readonly busy: boolean;
  readonly problem?: Problem;
  /** Does nothing while an earlier run is going. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: noteFailure(error) });
    }
  }
  return { ...state, run };
}
