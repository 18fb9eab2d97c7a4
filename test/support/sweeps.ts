import { join } from "node:path";
import type { HstarClient, Row, Sweep, TableName } from "@hstar/client";
import { root } from "./folders.ts";

export function studyModule(name: string): string {
  return join(root, "test", "support", "studies", `${name}.mjs`);
}

export async function finished(client: HstarClient, id: string): Promise<Sweep> {
  for await (const _ of client.watch(id));
  return client.sweep(id);
}

export async function runSweep(client: HstarClient, file: string | object): Promise<Sweep> {
  return finished(client, (await client.submit(file)).id);
}

/** Without the sweep's id, so that two runs can be compared. */
export async function rowsOf(client: HstarClient, id: string, table: TableName = "results"): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const page of (await client.table(id, table)).pages)
    for (const { sweep: _, ...row } of page) rows.push(row);
  return rows;
}

export async function tablesOf(client: HstarClient, id: string) {
  return {
    results: await rowsOf(client, id, "results"),
    optimum: await rowsOf(client, id, "optimum"),
    profile: await rowsOf(client, id, "profile"),
    replications: await rowsOf(client, id, "replications"),
  };
}

/** A small sweep of the central experiment. */
export function lqSweep(changes: object = {}) {
  return {
    study: "lq",
    replications: 100,
    parameters: { a: -8, gamma: 0.9, T: 8, B: 1024 },
    grid: { h: [0.125, 0.25] },
    estimators: ["lstd", "monte-carlo"],
    ...changes,
  };
}
