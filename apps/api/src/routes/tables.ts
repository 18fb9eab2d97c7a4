import { encodeRow, TABLE_NAMES } from "@hstar/client";
import { z } from "zod";
import type { ApiDeps } from "../deps.ts";
import { type Route, route } from "../route.ts";
import { pageSchema } from "../schemas.ts";
import { sweepIdOf } from "../views.ts";

const tableQuery = z.object({
  after: z.string().optional().describe("The `next` of the page before."),
  limit: z.coerce.number().int().min(1).max(10_000).default(1000),
});

export function tableRoutes(deps: ApiDeps): Route[] {
  const { store } = deps;
  return TABLE_NAMES.map((table) =>
    route({
      method: "get",
      path: `/v1/sweeps/{id}/${table}`,
      summary: `Read the ${table} table`,
      query: tableQuery,
      response: pageSchema,
      async handle({ query: { after = null, limit }, request }) {
        const sweep = await store.sweeps.definition(await sweepIdOf(deps, request));
        const page = await store.tables.page(sweep, table, { after, limit });
        return { ...page, rows: page.rows.map(encodeRow) };
      },
    }),
  );
}
