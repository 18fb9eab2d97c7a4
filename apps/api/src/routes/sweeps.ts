import { firstTasks } from "@hstar/engine";
import { HstarError, messageOf } from "@hstar/study";
import type { Request } from "express";
import { z } from "zod";
import type { ApiDeps, SweepKey } from "../deps.ts";
import { type Route, route } from "../route.ts";
import { summaryView, sweepIdOf, sweepView } from "../views.ts";

const noQuery = z.object({});
const whole = z.string().trim().min(1).pipe(z.coerce.number<string>().int());
const overrides = z.object({
  seed: whole.optional().describe("Replaces the file's seed."),
  replications: whole.optional().describe("Replaces the file's replications."),
});

function idempotencyKeyOf(request: Request): string | null {
  const key = request.get("Idempotency-Key") || null;
  if (key === null || key.length <= 255) return key;
  throw new HstarError({
    code: "bad_request",
    status: 400,
    message: "The Idempotency-Key is longer than 255 characters.",
    remedy: "Use a shorter one, such as a UUID.",
  });
}

export function sweepRoutes(deps: ApiDeps): Route[] {
  const { store, planner, log } = deps;
  // The sweep is stored, so it will run: the reconciler queues it as soon as the queue is back.
  const start = (sweep: SweepKey): Promise<void> =>
    deps.start(sweep).catch((error) => log.warn({ sweep: sweep.id, error: messageOf(error) }, "not queued yet"));

  return [
    route({
      method: "post",
      path: "/v1/sweeps",
      summary: "Submit a sweep file",
      query: overrides,
      takesFile: true,
      status: 202,
      async handle({ query, request, response }) {
        const key = idempotencyKeyOf(request);
        const { sweep } = await planner.prepare(request.body ?? "", query);
        const id = await store.sweeps.create(sweep, firstTasks(sweep.description), key);
        log.info({ sweep: id, study: sweep.study }, "sweep submitted");
        await start({ id, fingerprint: sweep.fingerprint });
        response.location(`/v1/sweeps/${id}`);
        return sweepView(deps, id);
      },
    }),
    route({
      method: "get",
      path: "/v1/sweeps",
      summary: "List the sweeps, newest first",
      query: z.object({
        after: z.coerce.number().int().min(0).max(2_147_483_647).optional().describe("The `next` of the page before."),
        limit: z.coerce.number().int().min(1).max(1000).default(100),
      }),
      async handle({ query }) {
        const { rows, next } = await store.sweeps.list(query.after ?? null, query.limit);
        return { rows: await Promise.all(rows.map((row) => summaryView(deps, row))), next: next?.toString() ?? null };
      },
    }),
    route({
      method: "get",
      path: "/v1/sweeps/{id}",
      summary: "Get a sweep",
      query: noQuery,
      handle: async ({ request }) => sweepView(deps, await sweepIdOf(deps, request)),
    }),
    route({
      method: "post",
      path: "/v1/sweeps/{id}/cancel",
      summary: "Stop a sweep, keeping what is stored",
      query: noQuery,
      async handle({ request }) {
        const id = await sweepIdOf(deps, request);
        await store.sweeps.cancel(id);
        return sweepView(deps, id);
      },
    }),
    route({
      method: "post",
      path: "/v1/sweeps/{id}/resume",
      summary: "Carry on with a sweep, and retry its failed cells",
      query: noQuery,
      async handle({ request }) {
        const sweep = await store.sweeps.definition(await sweepIdOf(deps, request));
        await store.sweeps.resume(sweep, firstTasks(sweep.description));
        await start(sweep);
        return sweepView(deps, sweep.id);
      },
    }),
  ];
}
