// Compiles assembly/ into generated/wasm.ts. Held as base64, the module needs no file lookup in tests or in a bundle.
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import asc from "assemblyscript/asc";

const root = import.meta.dirname;
// Warning 112 is about handing vectors to JavaScript, but it also fires on exports between the kernels' own files.
const flags = "--runtime stub --enable simd -O3 --noAssert --use abort= --disableWarning 112".split(" ");

let binary;
const { error } = await asc.main(["assembly/index.ts", "--baseDir", root, "--outFile", "kernels.wasm", ...flags], {
  stderr: process.stderr,
  writeFile: (_name, contents) => {
    binary = contents;
  },
});
if (error) process.exit(1);

// Renamed into place, so that a test run or a bundler never reads half a file.
const target = join(root, "generated", "wasm.ts");
const draft = `${target}.${process.pid}`;
await mkdir(join(root, "generated"), { recursive: true });
await writeFile(draft, `export const WASM_BASE64: string = "${Buffer.from(binary).toString("base64")}";\n`);
await rename(draft, target);
