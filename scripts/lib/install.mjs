import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, runNode } from "./run.mjs";

const INSTALLED = "node_modules/.package-lock.json";

function packagesOf(lockfile) {
  return JSON.parse(readFileSync(join(root, lockfile), "utf8")).packages;
}

/** Whether what is installed is at its locked version, and includes all that the workspaces (and the root) name. */
function isCurrent(testTools) {
  const [locked, installed] = [packagesOf("package-lock.json"), packagesOf(INSTALLED)];
  const folders = Object.keys(locked).filter((path) => !path.includes("node_modules/") && (testTools || path !== ""));
  const hasDependencies = (folder) =>
    Object.keys({ ...locked[folder].dependencies, ...locked[folder].devDependencies }).every(
      (name) => installed[`node_modules/${name}`] ?? installed[`${folder}/node_modules/${name}`],
    );
  const isAsLocked = ([path, { version }]) => !locked[path] || locked[path].version === version;
  return folders.every(hasDependencies) && Object.entries(installed).every(isAsLocked);
}

/** Installs whatever is missing or stale. Leaving out the root's test tools saves a first start a third of the time. */
export function install({ testTools }) {
  const isFresh = !existsSync(join(root, INSTALLED));
  if (!isFresh && isCurrent(testTools)) return;

  if (!process.env.npm_execpath) {
    console.error("Dependencies are missing. Run this through npm (npm start, npm test), which installs them.");
    process.exit(1);
  }
  console.error("Installing dependencies...");
  const args = [
    ...(isFresh ? ["ci"] : ["install", "--no-save"]),
    ...(testTools ? [] : ["--workspaces", "--include-workspace-root=false"]),
    // The npm that started us passes its settings down: --global, --omit=dev and --dry-run must not reach this one.
    ...["--global=false", "--location=project", "--prefix", root, "--install-links=false"],
    ...["--include=dev", "--include=optional", "--dry-run=false"],
    // No dependency needs its install script, and Prisma's would download an engine.
    ...["--ignore-scripts", "--prefer-offline", "--loglevel=error"],
  ];
  // To stderr, so that stdout holds only what was asked for.
  runNode([process.env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] });
}
