// `npm run bench -- plan [EXAMPLE ...]`: the time that `hstar plan` estimates against that of `hstar run`, for every
// example or those named, each in an empty data folder. Exits with 1 if an estimate is off by more than a factor of 2.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { Sweep, SweepPlan } from "@hstar/client";

const root = join(import.meta.dirname, "..", "..");
const cli = resolve(root, process.env.HSTAR_DIST ?? "dist", "cli.js");
const WIDTHS = [-26, 10, 10, 7, 10, 10, 10];

function printRow(texts: readonly string[]): void {
  console.log(texts.map((text, i) => (WIDTHS[i] < 0 ? text.padEnd(-WIDTHS[i]) : text.padStart(WIDTHS[i]))).join(" "));
}

function measure(name: string): { plan: SweepPlan; sweep: Sweep; command: number } {
  const data = mkdtempSync(join(tmpdir(), "hstar-bench-"));
  const hstar = (...args: string[]): string =>
    execFileSync(process.execPath, [cli, "--data", join(data, "data"), ...args], {
      stdio: "pipe",
      maxBuffer: Infinity,
    }).toString();
  try {
    const plan = JSON.parse(hstar("plan", `example:${name}`, "--format", "json"));
    const start = performance.now();
    hstar("run", `example:${name}`);
    const command = (performance.now() - start) / 1000;
    return { plan, sweep: JSON.parse(hstar("status", "--format", "json")), command };
  } finally {
    rmSync(data, { recursive: true, force: true });
  }
}

const named = process.argv.slice(2);
const shipped = readdirSync(join(root, "examples")).filter((file) => file.endsWith(".yaml"));
const names = named.length > 0 ? named : shipped.map((file) => basename(file, ".yaml"));
console.log("Seconds. A sweep lasts from its submission to its end; the command also opens the folder and prints.");
printRow(["example", "planned", "command", "ratio", "sweep", "plan CPU", "used CPU"]);
const ratios = names.map((name) => {
  const { plan, sweep, command } = measure(name);
  const { submittedAt, finishedAt, cpuSeconds } = sweep.provenance;
  const took = (Date.parse(`${finishedAt}`) - Date.parse(submittedAt)) / 1000;
  // An adaptive sweep is planned as a range, whose nearest point counts.
  const planned = Math.min(plan.seconds, Math.max(command, (plan.least ?? plan).seconds));
  const ratio = planned / command;
  printRow([name, ...[planned, command, ratio, took, plan.cpuSeconds, cpuSeconds].map((x) => x.toFixed(2))]);
  return ratio;
});
console.log(`Planned over command: ${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}.`);
if (!ratios.every((ratio) => ratio >= 0.5 && ratio <= 2)) process.exitCode = 1;
