import type { TableName } from "@hstar/client";
import type { Format } from "@hstar/report";
import { type HostOptions, withApi } from "../api.ts";
import { percentDone } from "../describe.ts";
import { note } from "../output.ts";
import { printTable } from "../tables.ts";

/** `hstar results`, `hstar optimum`, `hstar profile` and `hstar replications`. */
export function table(name: TableName, ref: string, options: HostOptions & { format: Format }): Promise<void> {
  return withApi(options, "read", async (api) => {
    const sweep = await api.client.sweep(ref);
    await printTable(api, sweep, name, options.format);
    if (sweep.state === "completed_with_failures") note(`Part of this sweep failed; see \`hstar status ${sweep.id}\`.`);
    else if (sweep.state !== "completed") note(`This sweep is ${sweep.state}, and ${percentDone(sweep)} done.`);
  });
}
