import { setTimeout as sleep } from "node:timers/promises";
import type { Deletion, StoredReplication, SweepPlan, WorkerListing } from "@hstar/client";
import type { Store, SweepDefinition } from "@hstar/store";
import { HstarError, messageOf, OUTCOME_NAMES } from "@hstar/study";
import { formatCount } from "@hstar/sweep/limits";
import * as z from "zod";
import type { ApiDeps } from "../deps.ts";
import { findCell } from "../find-cell.ts";
import { type Route, route } from "../route.ts";
import { listOf, schemaOf } from "../schemas.ts";
import { sweepIdOf } from "../views.ts";
import { overrides } from "./sweeps.ts";

/** Then a deletion answers and carries on, so that no client or proxy gives up on it. */
const DELETE_WAIT_MS = 3000;
const MOST_CONDITIONS = 50;
const RUNNABLE = ["ok", "pending", "failed"];

const noQuery = z.object({});
const text = z.string();
const texts = z.array(text);
const count = z.int().min(0);

const cost = z.object({
  replications: count.describe("Summed over the cells that can run."),
  reusable: count.describe("The replications that are stored for every variant and target."),
  estimates: count,
  cpuSeconds: z.number(),
  seconds: z.number().describe("The estimated time on `threads` threads."),
  storageBytes: count,
});

const planSchema = schemaOf<SweepPlan>("Plan")(
  z.object({
    name: text.nullable(),
    study: text,
    cells: count,
    rows: count,
    unrunnable: z.array(z.object({ status: text, cells: count, note: text })),
    ...cost.shape,
    threads: count,
    least: cost.nullable().describe("With adaptive replications, the cost at `min`; the other figures are at `max`."),
    exact: z.boolean().describe("False if the counts were scaled up from a sample of the grid."),
    notes: texts,
  }),
);

const deletionSchema = schemaOf<Deletion>("Deletion")(
  z.object({ id: text, freed: z.boolean().describe("False while its space is still being freed.") }),
);

const workerSchema = schemaOf<WorkerListing>("Worker")(
  z.object({
    id: text,
    host: text,
    pid: count,
    version: text,
    threads: count,
    busy: count.describe("Tasks in hand."),
    studies: texts,
    fingerprints: texts,
    startedAt: z.iso.datetime(),
    seenAt: z.iso.datetime(),
  }),
);

const replicationSchema = schemaOf<StoredReplication>("StoredReplication")(
  z.object({
    cell: count.describe("The cell's position in the grid."),
    rows: z.array(
      z.object({
        ordinal: count,
        estimate: text.nullable().describe("The shortest text that reads back as the same double."),
        outcome: text.nullable().describe("Null, like `estimate`, if the replication is not stored."),
      }),
    ),
  }),
);

function checkReplication(replication: number, replications: number, where: string): void {
  if (replication < replications) return;
  throw new HstarError({
    code: "no_replication",
    message: `There is no replication ${replication}: this sweep has ${formatCount(replications)} in ${where}.`,
    remedy: replications > 0 ? `They are numbered from 0 to ${replications - 1}.` : "Run it with some replications.",
  });
}

async function runnableOf(store: Store, sweep: SweepDefinition, ordinals: readonly number[]): Promise<number[]> {
  const states = await store.rows.pick(sweep.number, ordinals, ["status", "note"]);
  const runnable = ordinals.filter((_, i) => RUNNABLE.includes(String(states[i]?.[0])));
  if (runnable.length > 0) return runnable;
  const [status, note] = states[0] ?? [];
  const message = `The rows that match cannot run, and have the status ${status}. ${note ?? ""}`.trim();
  throw new HstarError({ code: "nothing_to_run", message, remedy: "Choose another cell or estimator." });
}

export function manageRoutes(deps: ApiDeps): Route[] {
  const { store, planner, log } = deps;
  return [
    route({
      method: "post",
      path: "/v1/plans",
      summary: "Say what a sweep file would compute and cost, without running it",
      query: overrides.extend({
        threads: z.coerce
          .number()
          .int()
          .min(1)
          .optional()
          .describe("By default, those of the workers that can run it."),
      }),
      takesFile: true,
      response: planSchema,
      async handle({ query: { threads, ...changes }, request }) {
        const prepared = await planner.prepare(request.body ?? "", changes);
        const fit = (await store.workers.live()).filter((one) => one.fingerprints.includes(prepared.sweep.fingerprint));
        const connected = fit.reduce((sum, worker) => sum + worker.threads, 0);
        const plan = await planner.plan(prepared, threads ?? Math.max(1, connected), store.series);
        if (threads !== undefined || connected > 0) return plan;
        return { ...plan, notes: [...plan.notes, "No connected worker can run this, so the time is for one thread."] };
      },
    }),
    route({
      method: "delete",
      path: "/v1/sweeps/{id}",
      summary: "Delete a sweep, even a running one, and the estimates that no other sweep uses",
      query: noQuery,
      response: deletionSchema,
      async handle({ request }) {
        const begun = (await store.deletions.hidden()).find(({ id }) => id === request.params.id);
        const id = begun?.id ?? (await sweepIdOf(deps, request));
        await store.deletions.hide(id);
        const freeing = store.deletions.free().then(() => true);
        freeing.catch((error) => log.warn({ sweep: id, error: messageOf(error) }, "a deletion was cut short"));
        return { id, freed: await Promise.race([freeing, sleep(DELETE_WAIT_MS, false, { ref: false })]) };
      },
    }),
    route({
      method: "get",
      path: "/v1/sweeps/{id}/replay",
      summary: "Find one cell, and read what is stored of one of its replications",
      query: z.object({
        where: z
          .union([text, texts.max(MOST_CONDITIONS)])
          .optional()
          .describe("Conditions on the results table, such as `B>=4096`, that leave rows of one cell."),
        replication: z.coerce.number().int().min(0),
      }),
      response: replicationSchema,
      async handle({ query: { where = [], replication }, request }) {
        const sweep = await store.sweeps.definition(await sweepIdOf(deps, request));
        const { replications, adaptive } = sweep.description;
        checkReplication(replication, replications, adaptive ? "a cell at most" : "each cell");
        const ordinals = await runnableOf(store, sweep, await findCell(store, sweep, [where].flat()));
        // A failed or pending row has no count, and may be replayed anywhere.
        const [counted] = await store.rows.pick(sweep.number, [ordinals[0]], ["replications"]);
        checkReplication(replication, Number(counted?.[0] ?? replications), "that cell");
        const spans = { ordinals, firsts: ordinals.map(() => replication), counts: ordinals.map(() => 1) };
        const { values, outcomes } = await store.chunks.read(sweep.number, spans);
        const rows = ordinals.map((ordinal, i) => {
          const outcome = OUTCOME_NAMES.at(outcomes[i]) ?? null;
          return { ordinal, estimate: outcome && String(values[i]), outcome };
        });
        return { cell: Math.floor(ordinals[0] / sweep.description.rowsPerCell), rows };
      },
    }),
    route({
      method: "get",
      path: "/v1/workers",
      summary: "List the workers that are connected",
      query: noQuery,
      response: listOf(workerSchema),
      async handle() {
        const rows = (await store.workers.live()).map(({ startedAt, seenAt, ...worker }) => ({
          ...worker,
          startedAt: startedAt.toISOString(),
          seenAt: seenAt.toISOString(),
        }));
        return { rows, next: null };
      },
    }),
  ];
}
