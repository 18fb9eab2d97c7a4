import { realpathSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { HstarError, messageOf, type Problem } from "@hstar/study";
import { exampleStudy } from "../examples.ts";
import { assets } from "../host/assets.ts";
import type { ReadModule, StudyModule } from "./module.ts";

const LOAD_SECONDS = 60;

export type ReadAnswer = { readonly modules: ReadModule[] } | { readonly problem: Problem };

async function unread(path: string): Promise<StudyModule> {
  const file = path.startsWith("example:") ? await exampleStudy(path.slice("example:".length)) : path;
  if (!statSync(file, { throwIfNoEntry: false })?.isFile() || !/\.[cm]?js$|\.m?ts$/.test(file)) {
    throw new HstarError({
      code: "bad_study",
      message: `${path}: There is no such JavaScript or TypeScript file.`,
      remedy: "Give the path of a module that ends in .ts, .mts, .js or .mjs.",
    });
  }
  return { path, url: pathToFileURL(realpathSync(file)).href, files: {}, code: null };
}

/** Loads the modules once, in a thread that is then ended, so that none of their code runs in this one. */
export async function readModules(paths: readonly string[]): Promise<ReadModule[]> {
  const given = await Promise.all(paths.map(unread));
  const workerData = [...new Map(given.map((module) => [module.url, module])).values()];
  const thread = new Worker(assets.moduleThread, { workerData, stdout: true, stderr: true });
  let timer: NodeJS.Timeout | undefined;
  const answer = await new Promise<ReadAnswer>((resolve) => {
    const fail = (what: string): void => {
      const remedy = "A module should only define its study; hstar calls its functions.";
      resolve({ problem: { code: "bad_study", message: `Loading ${paths.join(", ")} ${what}`, remedy } });
    };
    timer = setTimeout(fail, LOAD_SECONDS * 1000, `did not finish within ${LOAD_SECONDS} s.`);
    thread.on("message", resolve);
    thread.on("error", (error) => fail(`failed: ${messageOf(error)}`));
    thread.on("exit", (code) => fail(`ended its thread, with exit code ${code}.`));
  });
  clearTimeout(timer);
  void thread.terminate();
  if ("problem" in answer) throw new HstarError(answer.problem);
  return answer.modules;
}
