import { isFinished, type Sweep, type SweepSummary } from "@hstar/client";
import { closingLine, failureLines } from "@hstar/report/describe";
import { ExitCode } from "./exit-code.ts";
import { note } from "./output.ts";

/** True of an unfinished sweep in a data folder whose owner has not been asked to compute it. */
export function isAbandoned(sweep: SweepSummary): boolean {
  return !isFinished(sweep) && sweep.waitingFor?.startsWith("Nothing is computing") === true;
}

/** Prints how a sweep ended, and returns the exit code for it. */
export function reportEnd(sweep: Sweep): ExitCode {
  for (const line of [closingLine(sweep), ...failureLines(sweep)]) note(line);
  return sweep.state === "completed" ? ExitCode.done : ExitCode.failed;
}

export function noteDetached({ id }: SweepSummary): void {
  note(`Detached; the sweep carries on. Follow it with \`hstar watch ${id}\`.`);
}
