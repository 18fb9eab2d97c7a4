import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { CSV_LIMITS, type CsvLimits, overCsvLimit, type Reading, type RecordsRequest, readRecords } from "@hstar/data";
import { HstarError } from "@hstar/study";
import { limitVariable } from "@hstar/sweep/limits";
import { positiveSetting } from "./host/settings.ts";
import { inputName, unreadableFile } from "./input-file.ts";

interface CsvRequest extends Pick<RecordsRequest, "columns" | "optional" | "nullable"> {
  /** The arguments of `--map`. */
  readonly map?: readonly string[];
}

/** Reads the records of a path, or of standard input for `-`. */
export function readCsvFile(
  path: string,
  { map = [], ...request }: CsvRequest,
  onRecord: Parameters<typeof readRecords>[2],
): Promise<Reading> {
  const names = mappedNames(map, Object.keys(request.columns));
  const limits = { ...CSV_LIMITS };
  for (const name of Object.keys(limits) as (keyof CsvLimits)[]) {
    limits[name] = positiveSetting(limitVariable(name), limits[name]);
  }
  return readRecords(bytesOf(path, limits), { ...request, file: inputName(path), names, limits }, onRecord);
}

async function* bytesOf(path: string, limits: CsvLimits): AsyncGenerator<Uint8Array> {
  const refuse = (cause: unknown): never => {
    throw unreadableFile(path, cause, "Give the path of a CSV file, or - for standard input.");
  };
  if (path !== "-" && (await stat(path).catch(refuse)).size > limits.csvBytes) {
    throw overCsvLimit("csvBytes", limits, { file: path });
  }
  try {
    yield* path === "-" ? process.stdin : createReadStream(path);
  } catch (cause) {
    refuse(cause);
  }
}

/** Takes `state=page`, and `state=page,step=at`. Any other comma is part of a name. */
function mappedNames(map: readonly string[], columns: readonly string[]): Record<string, string> {
  const names: Record<string, string> = {};
  for (const pair of map.flatMap((text) => text.split(/,(?=\s*\w+\s*=)/))) {
    const [, key = "", name] = pair.match(/^\s*(\w+)\s*=\s*(\S.*)$/) ?? [];
    const column = key.toLowerCase();
    if (!columns.includes(column) || column in names) {
      throw new HstarError({
        code: "invalid_option",
        message: `--map ${pair} ${columns.includes(column) ? `maps ${column} again` : "is not COLUMN=NAME"}.`,
        remedy: `COLUMN is one of ${columns.join(", ")}, and NAME is what your file calls it.`,
      });
    }
    names[column] = name;
  }
  return names;
}
