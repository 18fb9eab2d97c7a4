// `npm run bench -- NAME ARGS` runs test/bench/NAME.ts from the root.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "./lib/program.mjs";
import { root } from "./lib/run.mjs";

const [name = "kernels", ...args] = process.argv.slice(2);
const folder = join(root, "test", "bench");
if (!readdirSync(folder).includes(`${name}.ts`)) {
  console.error(`There is no benchmark ${name}.ts in ${folder}.`);
  process.exit(2);
}

await runProgram(join(folder, `${name}.ts`), name, args);
