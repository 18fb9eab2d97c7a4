import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as builtIn from "@hstar/studies";
import { HstarError, messageOf, type Study } from "@hstar/study";

async function loadModule(path: string): Promise<Study[]> {
  try {
    const module = await import(pathToFileURL(resolve(path)).href);
    return [module.default].flat();
  } catch (error) {
    throw new HstarError({
      code: "bad_study",
      message: `The study in ${path} could not be loaded: ${messageOf(error)}`,
      remedy: "Give --study a module whose default export is a study.",
    });
  }
}

/** The built-in studies, then those of the modules. */
export async function loadStudies(modules: readonly string[]): Promise<Study[]> {
  return [...Object.values(builtIn), ...(await Promise.all(modules.map(loadModule))).flat()];
}
