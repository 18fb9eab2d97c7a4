import { HstarError, messageOf } from "@hstar/study";
import { systemCodeOf } from "./errors.ts";

const READ_FAILURES = new Map<string | undefined, string>([
  ["ENOENT", "There is no such file."],
  ["EISDIR", "This is a folder, not a file."],
  ["EACCES", "You do not have permission to read it."],
  ["ERR_ENCODING_INVALID_ENCODED_DATA", "It is not UTF-8 text."],
]);

export function inputName(path: string): string {
  return path === "-" ? "standard input" : path;
}

export function unreadableFile(path: string, cause: unknown, remedy: string): HstarError {
  const message = `${inputName(path)}: ${READ_FAILURES.get(systemCodeOf(cause)) ?? messageOf(cause)}`;
  return new HstarError({ code: "unreadable_file", message, remedy }, { cause });
}
