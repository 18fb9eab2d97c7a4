import { build } from "./lib/build.mjs";

build(process.argv[2] ?? "bundle");
