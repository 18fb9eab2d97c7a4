// `npm run bench -- NAME ARGS` runs test/bench/NAME.ts from the root.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "./lib/build.mjs";
import { nodeBundle } from "./lib/esbuild-options.mjs";
import { root, runNode } from "./lib/run.mjs";

const [name = "kernels", ...args] = process.argv.slice(2);
const folder = join(root, "test", "bench");
if (!readdirSync(folder).includes(`${name}.ts`)) {
  console.error(`There is no benchmark ${name}.ts in ${folder}.`);
  process.exit(2);
}

build("bundle");
const esbuild = await import("esbuild");
// As deep as test/bench, so that paths from import.meta.dirname to the root still hold.
const outfile = join(root, ".cache", "bench", `${name}.js`);
await esbuild.build({ ...nodeBundle, entryPoints: [join(folder, `${name}.ts`)], outfile });
runNode([outfile, ...args]);
