import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { install } from "./install.mjs";
import { root } from "./run.mjs";

/**
 * Runs a task of turbo.json: "build" for the generated sources alone, "bundle" for the whole application.
 * Turborepo always prints a summary, so its output is shown only on failure.
 */
export function build(task) {
  install({ testTools: false });
  if (!existsSync(join(root, ".turbo"))) console.error("Building...");
  const args = ["node_modules/turbo/bin/turbo", "run", task, "--output-logs=errors-only"];
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, { cwd: root, env, encoding: "utf8" });
  if (error) throw error;
  if (status === 0) return;
  console.error(stdout + stderr);
  process.exit(status ?? 1);
}
