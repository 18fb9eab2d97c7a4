import { createInterface } from "node:readline/promises";
import type { SweepSummary } from "@hstar/client";
import { printable } from "@hstar/report";
import { titleOf } from "@hstar/report/describe";
import { type HostOptions, withApi } from "../api.ts";
import { ExitCode } from "../exit-code.ts";
import { note } from "../output.ts";

async function confirm(sweep: SweepSummary, signal: AbortSignal): Promise<boolean> {
  // Not as a terminal, which would keep Ctrl-C from being a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const question = `Delete ${printable(titleOf(sweep))}, with the estimates that no other sweep uses? [y/N] `;
  const ended = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  const answer = await Promise.race([lines.question(question, { signal }), ended]).finally(() => lines.close());
  return /^y(es)?$/i.test(answer.trim());
}

export function deleteSweep(ref: string, options: HostOptions & { yes?: boolean }): Promise<ExitCode> {
  return withApi(options, "read", async ({ client, signal }) => {
    const asked = !options.yes && process.stdin.isTTY && process.stderr.isTTY ? await client.sweep(ref) : null;
    if (asked && !(await confirm(asked, signal))) {
      note("Nothing was deleted.");
      return ExitCode.failed;
    }
    note(`Deleted sweep ${await client.delete(asked?.id ?? ref, { signal })}.`);
    return ExitCode.done;
  });
}
