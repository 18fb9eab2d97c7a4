import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { root } from "./run.mjs";

const compiler = join(root, "node_modules/typescript/bin/tsc");

function sourceOf(specifier, importer) {
  if (specifier.startsWith(".")) return resolve(dirname(importer), specifier);
  return createRequire(importer).resolve(specifier);
}

/**
 * Writes the declarations that the library's entries reach into FOLDER/types, laid out as the source is.
 * The workspaces are not published, so their names become relative paths.
 */
export function writeDeclarations(entries, folder) {
  const all = join(folder, "all-types");
  const flags = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--noCheck", "--rootDir", root];
  const { stdout } = spawnSync(process.execPath, [compiler, "-p", root, ...flags, "--outDir", all], {
    encoding: "utf8",
  });

  const declarationIn = (base, source) => join(base, relative(root, source).replace(/\.ts$/, ".d.ts"));
  const reached = new Set(entries.map((entry) => join(root, entry)));
  for (const source of reached) {
    if (!existsSync(declarationIn(all, source))) throw new Error(`No declarations were made for ${source}.\n${stdout}`);
    const text = readFileSync(declarationIn(all, source), "utf8").replace(
      /(?<=from |import\()"((?:\.|@hstar\/)[^"]+)"/g,
      (_, specifier) => {
        const imported = sourceOf(specifier, source);
        reached.add(imported);
        return `"./${relative(dirname(source), imported).replaceAll(sep, "/").replace(/\.ts$/, ".js")}"`;
      },
    );
    const file = declarationIn(join(folder, "types"), source);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  rmSync(all, { recursive: true });
}
