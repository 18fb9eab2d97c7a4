import { HstarError } from "@hstar/study";
import type { Host } from "../host/connect.ts";
import type { ReadModule } from "./module.ts";

/** The API takes no code, so a server that was started with other code would compute that in silence. */
export async function requireSameCode(
  { client, embedded, stays }: Host,
  modules: readonly ReadModule[],
): Promise<void> {
  if (modules.length === 0) return;
  const who = embedded ? "The hstar process that holds this data folder" : "The server";
  const loaded = await client.studies();
  for (const { path, studies } of modules) {
    for (const { name, fingerprint } of studies) {
      const theirs = loaded.find((study) => study.name === name)?.fingerprint;
      if (theirs === fingerprint) continue;
      const found = theirs
        ? `has other code for the study ${name}: fingerprint ${theirs}, where ${path} has ${fingerprint}`
        : `has not loaded the study ${name}`;
      throw new HstarError({
        code: "study_not_loaded",
        message: `${who} ${found}. A study is loaded only when a process starts.`,
        remedy: stays
          ? `Restart \`hstar serve\`, and any workers, with --study ${path}. Or run here, in another folder, with --data DIR.`
          : "Wait for that command to end, or use another folder with --data DIR.",
      });
    }
  }
}
