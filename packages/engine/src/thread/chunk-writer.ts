import type { NewChunks } from "@hstar/store";
import { MAX_CHUNK } from "@hstar/store/encoding";
import type { Estimates } from "@hstar/study";

/** Packs estimates end to end, and cuts them into chunks. */
export class ChunkWriter {
  readonly #ordinals: number[] = [];
  readonly #firsts: number[] = [];
  readonly #counts: number[] = [];
  readonly #runs: Estimates[] = [];
  #size = 0;

  /** `runs` are consecutive, from replication `first` of one row's series. */
  add(ordinal: number, first: number, runs: readonly Estimates[]): void {
    const count = runs.reduce((sum, { values }) => sum + values.length, 0);
    for (let done = 0; done < count; done += MAX_CHUNK) {
      this.#ordinals.push(ordinal);
      this.#firsts.push(first + done);
      this.#counts.push(Math.min(MAX_CHUNK, count - done));
    }
    for (const run of runs) this.#runs.push(run);
    this.#size += count;
  }

  pack(): NewChunks {
    const values = new Float64Array(this.#size);
    const outcomes = new Uint8Array(this.#size);
    let at = 0;
    for (const run of this.#runs) {
      values.set(run.values, at);
      outcomes.set(run.outcomes, at);
      at += run.values.length;
    }
    return { ordinals: this.#ordinals, firsts: this.#firsts, counts: this.#counts, values, outcomes };
  }
}
