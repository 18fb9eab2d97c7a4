import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, runNode, toStderr } from "./run.mjs";

function packagesOf(lockfile) {
  const path = join(root, lockfile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : undefined;
}

/** Installs what the lockfile lists, unless it is all there. */
export function install() {
  const installed = packagesOf("node_modules/.package-lock.json");
  const isCurrent = ([path, { version, optional }]) =>
    !path.includes("node_modules/") || optional || (installed?.[path] && installed[path].version === version);
  if (Object.entries(packagesOf("package-lock.json")).every(isCurrent)) return;

  if (!process.env.npm_execpath) {
    console.error("Dependencies are missing. Run this through npm (npm start, npm test), which installs them.");
    process.exit(1);
  }
  console.error("Installing dependencies...");
  const command = installed ? ["install", "--no-save"] : ["ci"];
  // The npm that started us passes its settings down: --global, --omit=dev and --dry-run must not reach this one.
  const here = ["--global=false", "--location=project", "--prefix", root, "--install-links=false"];
  const everything = ["--include=dev", "--include=optional", "--dry-run=false"];
  // No dependency needs its install script, and Prisma's would download an engine.
  const quickly = ["--ignore-scripts", "--prefer-offline", "--loglevel=error"];
  runNode([process.env.npm_execpath, ...command, ...here, ...everything, ...quickly], { stdio: toStderr });
}
