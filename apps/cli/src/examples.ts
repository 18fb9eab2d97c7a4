import { readdir, readFile } from "node:fs/promises";
import { unknownName } from "./errors.ts";

/** Every chunk of the bundle is directly in dist/, which is beside examples/. */
const FOLDER = new URL("../examples/", import.meta.url);
const EXTENSION = ".yaml";

export async function exampleNames(): Promise<string[]> {
  const files = (await readdir(FOLDER)).filter((file) => file.endsWith(EXTENSION));
  return files.map((file) => file.slice(0, -EXTENSION.length)).sort();
}

export async function readExample(name: string): Promise<string> {
  const names = await exampleNames();
  const found = names.find((each) => name === each || name === each + EXTENSION);
  if (found === undefined) throw unknownName("example", name, names);
  return readFile(new URL(found + EXTENSION, FOLDER), "utf8");
}
