import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onFinish } from "./cleanup.ts";

export const root = join(import.meta.dirname, "..", "..");

/** An empty folder outside the checkout, removed when the test finishes. */
export function tempFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "hstar-test-")));
  onFinish(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
