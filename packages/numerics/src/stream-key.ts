import { hash } from "node:crypto";
import { canonicalJson } from "./canonical-json.ts";

/** 128 bits, as four words. A key and a replication's index name one stream. */
export type StreamKey = readonly [number, number, number, number];

/** The key of a cell's data sets or, with a `label`, of the draws that an estimator makes for itself. */
export function streamKey(seed: number, study: string, cell: unknown, label: unknown = null): StreamKey {
  const digest = hash("sha256", canonicalJson([seed, study, cell, label]), "buffer");
  return [digest.readUInt32LE(0), digest.readUInt32LE(4), digest.readUInt32LE(8), digest.readUInt32LE(12)];
}

/** An index has 32 bits; one beyond them would silently repeat an earlier stream. */
export function checkReplication(replication: number): void {
  if (replication >>> 0 !== replication) {
    throw new RangeError(`A replication is a whole number from 0 to 4294967295, not ${replication}.`);
  }
}
