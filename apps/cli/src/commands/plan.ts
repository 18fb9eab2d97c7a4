import type { PlanOptions, SweepPlan } from "@hstar/client";
import { counted, grouped } from "@hstar/report";
import { isHstarError } from "@hstar/study";
import { type HostOptions, withApi } from "../api.ts";
import { duration } from "../describe.ts";
import { settingsOf } from "../host/settings.ts";
import { type Fact, printFacts, printJson } from "../output.ts";
import { namingFile, readSweepFile } from "../sweep-file.ts";

interface PlanCommandOptions extends HostOptions, PlanOptions {
  readonly format: "table" | "json";
}

/** With no server, `run` first starts Node and the embedded database. */
const OPENING_SECONDS = 1.5;

function withOpening(plan: SweepPlan): SweepPlan {
  return { ...plan, seconds: plan.seconds + OPENING_SECONDS };
}

export async function plan(path: string, options: PlanCommandOptions): Promise<void> {
  const file = await readSweepFile(path);
  const found = await withApi(options, "read", async ({ client, stays }) => {
    const threads = stays ? options.threads : settingsOf(options).threads;
    const planned = await client.plan(file.text, { ...options, threads }).catch(namingFile(file));
    return stays ? planned : withOpening(planned);
  }).catch((error) => {
    if (!isHstarError(error) || error.code !== "no_data") throw error;
    return planWithoutData(file.text, options).then(withOpening, namingFile(file));
  });
  await (options.format === "json" ? printJson(found) : printFacts(factsOf(found)));
}

/** There is nothing to reuse, and planning should leave no data folder behind. */
async function planWithoutData(text: string, options: PlanCommandOptions): Promise<SweepPlan> {
  const { seed, replications } = options;
  const overrides = {
    ...(seed === undefined ? {} : { seed }),
    ...(replications === undefined ? {} : { replications }),
  };
  const settings = settingsOf(options);
  const planner = (await import("../host/parts.ts")).createPlanner(settings, true);
  try {
    return await planner.plan(await planner.prepare(text, overrides), settings.threads, null);
  } finally {
    await planner.close();
  }
}

function size(bytes: number): string {
  const [unit, scale] = bytes >= 1e9 ? ["GB", 1e9] : bytes >= 1e6 ? ["MB", 1e6] : ["kB", 1e3];
  return `${Number((bytes / scale).toPrecision(2))} ${unit}`;
}

function factsOf(plan: SweepPlan): Fact[] {
  const about = plan.exact ? "" : "about ";
  const unrunnable = plan.unrunnable.map(({ status, cells }) => `${about}${counted(cells, "cell")} (${status})`);
  const work = `${grouped(plan.reusable)} reusable, ${grouped(plan.replications - plan.reusable)} to compute`;
  const time = `${duration(plan.seconds)} on ${counted(plan.threads, "thread")}`;
  return [
    ["sweep", plan.name],
    ["study", plan.study],
    ["cells", `${grouped(plan.cells)}, with ${about}${counted(plan.rows, "results row")}`],
    ["unrunnable", unrunnable.join("; ") || "none"],
    ["replications", `${about}${grouped(plan.replications)}: ${work}`],
    ["time", `about ${time} (${duration(plan.cpuSeconds)} of CPU time)`],
    ["storage", `about ${size(plan.storageBytes)}`],
    ...plan.notes.map((text): Fact => ["note", text]),
  ];
}
