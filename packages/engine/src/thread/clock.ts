import { TASK_SECONDS } from "../work.ts";

/** Times one operation. It decides how work is cut up, and never what comes out. */
export class Clock {
  readonly #start = performance.now();

  get seconds(): number {
    return (performance.now() - this.#start) / 1000;
  }

  get isOverdue(): boolean {
    return this.seconds > TASK_SECONDS;
  }
}
