import { join } from "node:path";
import { build } from "./build.mjs";
import { nodeBundle } from "./esbuild-options.mjs";
import { libraryEntries } from "./library.mjs";
import { root, runNode } from "./run.mjs";

/** Runs a TypeScript program of test/ from the root, against a fresh bundle or the one in HSTAR_DIST. */
export async function runProgram(entry, name, args) {
  if (!process.env.HSTAR_DIST) build("bundle");
  const esbuild = await import("esbuild");
  // As deep as test/support, so that paths from import.meta.dirname to the root still hold.
  const outfile = join(root, ".cache", "bench", `${name}.js`);
  const alias = { "hstar/study": join(root, libraryEntries.study) };
  await esbuild.build({ ...nodeBundle, alias, entryPoints: [entry], outfile });
  runNode([outfile, ...args]);
}
