import { dirname, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { HstarError, isHstarError, messageOf, type Study } from "@hstar/study";

/** A line of a stack, which ends in a URL or a path, a line and perhaps a column. */
const FRAME = /(?:^|\(|at (?:async )?)((?:file:|\/|[A-Z]:\\).*?):(\d+)(?::\d+)?\)?$/;

type Locate = (error: unknown) => string;

/** Gives an error's message, after the innermost place in the user's code that it came through. */
export function locator(entry: string, isLoaded: (url: string) => boolean): Locate {
  return (error) => {
    const frames = (error instanceof Error ? (error.stack ?? "") : "").split("\n").flatMap((text) => {
      const [, place, line] = FRAME.exec(text) ?? [];
      const url = place && (place.startsWith("file:") ? place : pathToFileURL(place).href);
      // A stack that starts with a place is that of a syntax error, in a file that did not load.
      if (!url || !(isLoaded(url) || text.startsWith(url))) return [];
      return [`${relative(dirname(fileURLToPath(entry)), fileURLToPath(url))}, line ${line}: `];
    });
    return (frames.find((frame) => !frame.includes("node_modules")) ?? frames[0] ?? "") + messageOf(error);
  };
}

const METHODS = ["resolve", "run", "theory", "fromMean", "theoryOptimum", "explain"] as const;

/** The study's methods, with the file and line in whatever they throw. */
export function locatedMethods(study: Study, locate: Locate): Omit<Study, "manifest"> {
  const located = (method: (request: never) => unknown) => (request: never) => {
    try {
      return method.call(study, request);
    } catch (cause) {
      if (!isHstarError(cause)) throw new Error(locate(cause), { cause });
      throw cause.cause ? new HstarError({ ...cause.problem, message: locate(cause.cause) }, { cause }) : cause;
    }
  };
  const methods = METHODS.flatMap((name) => (study[name] ? [[name, located(study[name])]] : []));
  return Object.fromEntries(methods);
}
