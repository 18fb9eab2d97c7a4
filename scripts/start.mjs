// `npm start` runs the central example; `npm start -- ARGS` runs `hstar ARGS`.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "./lib/build.mjs";
import { root } from "./lib/run.mjs";

build("bundle");

const cli = resolve(root, process.env.HSTAR_DIST ?? "dist", "cli.js");
const args = process.argv.length > 2 ? process.argv.slice(2) : ["run", "example:budget"];
// npm moves to the root, but paths in ARGS are meant from where the command was typed.
process.chdir(process.env.INIT_CWD ?? root);
// In this process, so that signals and the exit code need no forwarding.
process.argv = [process.execPath, cli, ...args];
await import(pathToFileURL(cli).href);
