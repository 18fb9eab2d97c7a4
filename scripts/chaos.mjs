// `npm run chaos -- --faults N --seed S` strikes a real cluster with random faults, and checks every bit afterwards.
import { runProgram } from "./lib/program.mjs";

await runProgram("test/faults/chaos/main.ts", "chaos", process.argv.slice(2));
