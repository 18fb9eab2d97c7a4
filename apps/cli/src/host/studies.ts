import * as builtIn from "@hstar/studies";
import { HstarError, type Study } from "@hstar/study";
import { checkManifest } from "@hstar/sweep";
import { Importer } from "../modules/importer.ts";
import { locatedMethods, locator } from "../modules/locate.ts";
import type { StudyModule } from "../modules/module.ts";

interface Loaded {
  readonly module: StudyModule;
  readonly studies: readonly Study[];
}

function badStudy({ path }: StudyModule, what: string, remedy: string): HstarError {
  return new HstarError({ code: "bad_study", message: `The study in ${path} could not be loaded. ${what}`, remedy });
}

function isStudy(value: unknown): value is Study {
  const { manifest, resolve, run, theory } = (value ?? {}) as Partial<Study>;
  return manifest !== undefined && [resolve, run, theory].every((method) => typeof method === "function");
}

async function loadModule(module: StudyModule, importer: Importer): Promise<Loaded> {
  const { graph } = importer;
  const locate = locator(module.url, (url) => graph.has(url));
  const mending = (error: unknown): never => {
    throw badStudy(module, locate(error), `Mend it, then try it with \`hstar check ${module.path}\`.`);
  };
  const { exported, code } = await importer
    .import(module)
    .then((namespace) => ({ exported: [namespace.default].flat(), code: graph.hashFrom(module.url) }))
    .catch(mending);
  if (module.code !== null && module.code !== code) {
    const changed = "A package or CommonJS file that it imports has changed since this process started.";
    throw badStudy(module, changed, "Start the process again.");
  }
  if (exported.length === 0 || !exported.every(isStudy)) {
    throw badStudy(module, "Its default export is not a study.", "Write `export default defineStudy({ ... })`.");
  }
  try {
    for (const { manifest } of exported) checkManifest(manifest);
  } catch (error) {
    mending(error);
  }
  return {
    module: { ...module, code, files: graph.ownFilesFrom(module.url) },
    studies: exported.map((study) => ({ ...locatedMethods(study, locate), manifest: { ...study.manifest, code } })),
  };
}

/** Each study's `code` is the hash of what this very thread has loaded. */
export async function loadModules(modules: readonly StudyModule[]): Promise<Loaded[]> {
  if (modules.length === 0) return [];
  const importer = new Importer(modules);
  const owners = new Map(Object.values(builtIn).map(({ manifest }) => [manifest.name, "a built-in study"]));
  const all: Loaded[] = [];
  for (const module of modules) {
    const loaded = await loadModule(module, importer);
    for (const { name } of loaded.studies.map(({ manifest }) => manifest)) {
      if (owners.has(name)) throw badStudy(module, `The name ${name} is that of ${owners.get(name)}.`, "Rename it.");
      owners.set(name, `a study in ${module.path}`);
    }
    all.push(loaded);
  }
  return all;
}

/** The built-in studies, then those of the modules. */
export async function loadStudies(modules: readonly StudyModule[]): Promise<Study[]> {
  return [...Object.values(builtIn), ...(await loadModules(modules)).flatMap(({ studies }) => studies)];
}
