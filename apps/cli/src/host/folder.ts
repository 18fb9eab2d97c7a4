import { closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HstarError, messageOf } from "@hstar/study";
import { tryLock } from "fs-native-extensions";

/** How to reach the process that holds a data folder. */
export interface Owner {
  readonly url: string;
  readonly token: string;
  readonly pid: number;
  /** `serve` stays; any other command leaves when it is done. */
  readonly stays: boolean;
}

export interface Ownership {
  announce(owner: Owner): void;
  release(): void;
}

const ownerFile = (folder: string): string => join(folder, "owner.json");

function openLockFile(folder: string): number {
  try {
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, ".gitignore"), "*\n");
    return openSync(join(folder, "lock"), "a+", 0o600);
  } catch (error) {
    throw new HstarError({
      code: "bad_data_folder",
      message: `Cannot keep data in ${folder} (${messageOf(error)}).`,
      remedy: "Name a folder that you can write to with --data or HSTAR_DATA.",
    });
  }
}

/**
 * Takes the folder's lock, or returns null if another process has it. It is the kernel's lock: it holds while its
 * owner is suspended and goes when the owner dies. One that expired could admit a second writer, and lose data.
 */
export function tryToOwn(folder: string): Ownership | null {
  const lock = openLockFile(folder);
  if (!tryLock(lock)) {
    closeSync(lock);
    return null;
  }
  const file = ownerFile(folder);
  rmSync(file, { force: true });
  return {
    announce(owner): void {
      writeFileSync(`${file}.new`, JSON.stringify(owner), { mode: 0o600 });
      renameSync(`${file}.new`, file);
    },
    release(): void {
      rmSync(file, { force: true });
      closeSync(lock);
    },
  };
}

/** Null while the owner is starting or leaving. */
export function readOwner(folder: string): Owner | null {
  try {
    return JSON.parse(readFileSync(ownerFile(folder), "utf8"));
  } catch {
    return null;
  }
}
