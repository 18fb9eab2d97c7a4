import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/folders.ts";

interface Workspace {
  /** The name after `@hstar/`. */
  name: string;
  folder: string;
  dependencies: string[];
  devDependencies: string[];
  /** The shipped TypeScript files, relative to the root. */
  sources: string[];
}

function readWorkspace(parent: string, name: string): Workspace {
  const folder = join(parent, name);
  const manifest = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const sources = readdirSync(join(root, folder, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file) && !/\.(test|d)\.tsx?$|(^|[\\/])testing[\\/]/.test(file))
    .map((file) => join(folder, "src", file));
  return {
    name,
    folder,
    dependencies: Object.keys(manifest.dependencies ?? {}),
    devDependencies: Object.keys(manifest.devDependencies ?? {}),
    sources,
  };
}

export const workspaces: Workspace[] = ["apps", "packages"].flatMap((parent) =>
  readdirSync(join(root, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => readWorkspace(parent, entry.name)),
);

export function readSource(file: string): string {
  return readFileSync(join(root, file), "utf8");
}
