import type { Example } from "@hstar/client";
import { HstarError } from "@hstar/study";
import * as z from "zod";
import type { ApiDeps } from "../deps.ts";
import { noQuery, type Route, route } from "../route.ts";
import { listOf, schemaOf, studySchema } from "../schemas.ts";
import { ifDatabaseLost, type Watchdog } from "../watchdog.ts";

const health = z.object({ status: z.literal("ok") });
const example = schemaOf<Example>("Example")(
  z.object({ name: z.string(), shows: z.string(), text: z.string().describe("The sweep file, in YAML.") }),
);
const OK = { status: "ok" } as const;

export function serviceRoutes({ store, planner, examples, queueIsReachable }: ApiDeps, watch: Watchdog): Route[] {
  return [
    route({
      method: "get",
      path: "/v1/studies",
      summary: "List the studies that can be swept",
      query: noQuery,
      response: listOf(studySchema),
      handle: async () => ({ rows: await planner.studies(), next: null }),
    }),
    route({
      method: "get",
      path: "/v1/examples",
      summary: "List the example sweep files",
      query: noQuery,
      response: listOf(example),
      handle: async () => ({ rows: await examples(), next: null }),
    }),
    route({
      method: "get",
      path: "/healthz",
      summary: "Whether the process is alive",
      query: noQuery,
      response: health,
      handle: async () => OK,
    }),
    route({
      method: "get",
      path: "/readyz",
      summary: "Whether the database and the queue answer",
      query: noQuery,
      response: health,
      watchesDatabase: true,
      async handle() {
        // Anyone may ask, and the driver's reason names hosts and users.
        const withoutReason = ifDatabaseLost("", { message: "The database is unavailable." });
        const ping = watch(store.deployment.ping()).catch(withoutReason);
        const [, reachable] = await Promise.all([ping, queueIsReachable()]);
        if (reachable) return OK;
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
