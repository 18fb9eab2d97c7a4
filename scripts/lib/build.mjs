import { install } from "./install.mjs";
import { runNode, toStderr } from "./run.mjs";

/** Runs a task of turbo.json: "build" for the generated sources alone, "bundle" for the whole application. */
export function build(task) {
  install({ testTools: false });
  runNode(["node_modules/turbo/bin/turbo", "run", task, "--output-logs=errors-only"], {
    stdio: toStderr,
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
  });
}
