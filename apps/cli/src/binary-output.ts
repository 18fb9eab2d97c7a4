import type { Command } from "commander";

/** Checked before the command starts, so that `run` does not compute a sweep only to refuse to print it. */
export function refuseBinaryOnTerminal(command: Command): void {
  if (command.opts().format !== "parquet" || !process.stdout.isTTY) return;
  command.error(
    `Parquet is binary, and would garble this terminal. Send it to a file: add \`> ${command.name()}.parquet\`.`,
  );
}
