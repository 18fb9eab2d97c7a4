import type { Failure } from "@hstar/client";
import type { TaskResult } from "@hstar/store";
import { Crash, type CrashKind, OperationError } from "./compute/compute.ts";
import type { TaskContext } from "./handlers/context.ts";
import { handle } from "./handlers/index.ts";
import type { Work } from "./work.ts";

const REMEDIES: Record<CrashKind, string> = {
  time: "If it only needs longer, raise HSTAR_TASK_TIMEOUT_SECONDS where it is computed, then `hstar resume`.",
  memory: "If it only needs more, raise HSTAR_MAX_REPLICATION_BYTES where it is computed, then `hstar resume`.",
  death: "Look for the cause with `hstar replay`.",
};

/** The same work, a cell at a time. Work that is not about cells stays whole. */
function byCell(work: Work): { cell: number | null; work: Work }[] {
  if (work.kind === "shard") {
    const cells = [...new Set(work.pieces.map(([cell]) => cell))];
    return cells.map((cell) => ({ cell, work: { ...work, pieces: work.pieces.filter(([index]) => index === cell) } }));
  }
  if (work.kind !== "aggregate") return [{ cell: null, work }];
  return work.cells.map((cell) => ({ cell, work: { ...work, cells: [cell] } }));
}

function merge(results: readonly TaskResult[]): TaskResult {
  if (results.length === 1) return results[0];
  return {
    next: results.flatMap(({ next = [] }) => next),
    chunks: results.flatMap(({ chunks = [] }) => chunks),
    rows: results.flatMap(({ rows = [] }) => rows),
    failures: results.flatMap(({ failures = [] }) => failures),
    computed: results.reduce((sum, { computed = 0 }) => sum + computed, 0),
    reused: results.reduce((sum, { reused = 0 }) => sum + reused, 0),
  };
}

async function failure(cell: number | null, message: string, { compute }: TaskContext): Promise<TaskResult> {
  const whole: Failure = { cell, parameters: {}, replication: null, message };
  return { failures: [cell === null ? whole : await compute("describeFailure", { cell, message })] };
}

/**
 * Runs work that is suspected of crashing, a cell at a time, through a context whose `compute` is a child process.
 * Only what happens to that child fails a cell: the loss of a worker proves nothing.
 */
export async function runQuarantined(work: Work, context: TaskContext): Promise<TaskResult> {
  const results: TaskResult[] = [];
  for (const part of byCell(work)) {
    const attempt = (): Promise<TaskResult> => handle(part.work, context);
    const result = await attempt()
      // The child may have been killed from outside, so a death must repeat to count.
      .catch((error) => (error instanceof Crash && error.kind !== "time" ? attempt() : Promise.reject(error)))
      .catch((error) => {
        if (error instanceof Crash) return failure(part.cell, `${error.message} ${REMEDIES[error.kind]}`, context);
        if (error instanceof OperationError) return failure(part.cell, error.message, context);
        throw error;
      });
    results.push(result);
  }
  return merge(results);
}
