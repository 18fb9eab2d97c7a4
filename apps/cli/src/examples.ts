import { readdir, readFile } from "node:fs/promises";
import type { Example } from "@hstar/client";
import { unknownName } from "./errors.ts";

/** Every chunk of the bundle is directly in dist/, which is beside examples/. */
const FOLDER = new URL("../examples/", import.meta.url);
const EXTENSION = ".yaml";

async function exampleNames(): Promise<string[]> {
  const files = (await readdir(FOLDER)).filter((file) => file.endsWith(EXTENSION));
  return files.map((file) => file.slice(0, -EXTENSION.length)).sort();
}

export async function readExample(name: string): Promise<string> {
  const names = await exampleNames();
  const found = names.find((each) => name === each || name === each + EXTENSION);
  if (found === undefined) throw unknownName("example", name, names);
  return readFile(new URL(found + EXTENSION, FOLDER), "utf8");
}

export async function listExamples(): Promise<Example[]> {
  const describe = async (name: string): Promise<Example> => {
    const text = await readExample(name);
    return { name, shows: /^# *(.*)/m.exec(text)?.[1] ?? "", text };
  };
  return Promise.all((await exampleNames()).map(describe));
}
