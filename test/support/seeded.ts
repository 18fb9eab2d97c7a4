import { createHash } from "node:crypto";

/** Uniform draws from [0, 1), the same ones for the same seed. */
export function seededDraws(seed: number): () => number {
  let index = 0;
  return () => createHash("sha256").update(`${seed} ${index++}`).digest().readUInt32BE() / 0x100000000;
}
