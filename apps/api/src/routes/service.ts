import { HstarError } from "@hstar/study";
import { z } from "zod";
import type { ApiDeps } from "../deps.ts";
import { type Route, route } from "../route.ts";

const query = z.object({});

export function serviceRoutes({ store, planner, queueIsReachable }: ApiDeps): Route[] {
  return [
    route({
      method: "get",
      path: "/v1/studies",
      summary: "List the studies that can be swept",
      query,
      handle: async () => ({ rows: await planner.studies(), next: null }),
    }),
    route({
      method: "get",
      path: "/healthz",
      summary: "Whether the process is alive",
      query,
      handle: async () => ({ status: "ok" }),
    }),
    route({
      method: "get",
      path: "/readyz",
      summary: "Whether the database and the queue answer",
      query,
      async handle() {
        const [, reachable] = await Promise.all([store.deployment.ping(), queueIsReachable()]);
        if (reachable) return { status: "ok" };
        throw new HstarError({
          code: "queue_unavailable",
          status: 503,
          message: "Redis is unavailable. Sweeps are still accepted and results served, but nothing is computed.",
          remedy: "Check that Redis is running and that REDIS_URL is right.",
        });
      },
    }),
  ];
}
