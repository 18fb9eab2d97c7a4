import { runProgram } from "./lib/program.mjs";

await runProgram("test/upgrade/freeze.ts", "freeze", process.argv.slice(2));
