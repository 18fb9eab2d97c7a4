import { createWriteStream } from "node:fs";
import { mkdir, unlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sweep, TableName } from "@hstar/client";
import { formatTable } from "@hstar/report";
import { buildChart, type ChartFlags, chooseChart } from "@hstar/report/chart";
import { HstarError, isHstarError, messageOf } from "@hstar/study";
import type { Api } from "./api.ts";
import { writeChart } from "./chart-file.ts";
import { note } from "./output.ts";

export async function makeOutputFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
  } catch (cause) {
    const message = `Cannot make the folder ${folder}: ${messageOf(cause)}.`;
    throw new HstarError({ code: "unwritable_folder", message, remedy: "Give --out another folder." }, { cause });
  }
}

/** The sweep and its tables of summaries. The replications, which can be billions of rows, are left to their command. */
export async function writeTables({ client, signal }: Api, sweep: Sweep, folder: string): Promise<void> {
  const { id, layout } = sweep;
  const names: readonly TableName[] = layout.optimize ? ["results", "optimum", "profile"] : ["results"];
  await writeFile(join(folder, "sweep.json"), `${JSON.stringify(sweep, null, 2)}\n`);
  for (const name of names) {
    const table = await client.table(id, name);
    for (const format of ["csv", "json"] as const) {
      const file = createWriteStream(join(folder, `${name}.${format}`));
      await pipeline(formatTable(format, table, { table: name, layout }), file, { signal });
    }
  }
  note(`Wrote ${names.join(", ")} and sweep.json to ${folder}.`);
}

/** The sweep's chart, and one of h* where the grid has another axis to draw it against. */
export async function writeCharts({ client, signal }: Api, sweep: Sweep, folder: string): Promise<void> {
  const { axes, options, optimize } = sweep.layout;
  const charts: [string, ChartFlags][] = [["chart", {}]];
  const hasOthers = optimize && [...axes, ...options].some((name) => ![optimize.axis, ...optimize.tune].includes(name));
  if (hasOthers && chooseChart(sweep, {}).table !== "optimum") charts.push(["optimum", { table: "optimum" }]);
  for (const [name, flags] of charts) {
    const paths = ["svg", "png", "vl.json"].map((extension) => join(folder, `${name}.${extension}`));
    try {
      const spec = await buildChart(client, sweep, flags);
      for (const path of paths) await writeChart(spec, path);
      note(`Drew ${name}.svg, ${name}.png and ${name}.vl.json.`);
    } catch (error) {
      // The sweep went well and its tables are written, so a chart fails nothing.
      signal.throwIfAborted();
      // An earlier run's chart would pass for this one's.
      await Promise.allSettled(paths.map((path) => unlink(path)));
      const remedy = isHstarError(error) ? ` With \`hstar plot\`: ${error.remedy}` : "";
      note(`There is no ${name}.svg. ${messageOf(error)}${remedy}`);
    }
  }
}
