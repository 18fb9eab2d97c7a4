// `npm run bench -- NAME ARGS` runs test/bench/NAME.ts from the root.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { runProgram } from "./lib/program.mjs";
import { root } from "./lib/run.mjs";

const [name = "kernels", ...args] = process.argv.slice(2);
const folder = join(root, "test", "bench");
const names = readdirSync(folder)
  .filter((file) => file.endsWith(".ts") && file !== "check.ts")
  .map((file) => basename(file, ".ts"));
if (!names.includes(name)) {
  console.error(`There is no benchmark ${name}. Choose from ${names.join(", ")}.`);
  process.exit(2);
}

if (process.argv.length === 2) {
  const others = names.filter((other) => other !== name).join(", ");
  process.on("exit", () => console.log(`\nRun another benchmark with \`npm run bench -- NAME\`: ${others}.`));
}
await runProgram(join(folder, `${name}.ts`), name, args);
