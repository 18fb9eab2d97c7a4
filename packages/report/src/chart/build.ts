import type { HstarClient, Sweep } from "@hstar/client";
import type { TopLevelSpec } from "vega-lite";
import { type ChartFlags, chooseChart } from "./choose.ts";

export async function buildChart(
  client: HstarClient,
  sweep: Sweep,
  flags: ChartFlags,
  size?: { readonly width: number },
): Promise<TopLevelSpec> {
  const { table, where, measure, x = sweep.layout.axes.at(-1) ?? "estimator" } = chooseChart(sweep, flags);
  const { rows } = await client.page(sweep.id, table, { where, limit: 10_000 });
  return {
    width: size?.width,
    data: { values: rows.map((row) => ({ x: row[x], y: row[measure] })) },
    mark: "point",
    encoding: { x: { field: "x", type: "ordinal", title: x }, y: { field: "y", type: "quantitative", title: measure } },
  };
}
