import type { Failure } from "@hstar/client";
import { isHstarError, messageOf, type Study } from "@hstar/study";
import { cellLabels, type Design, designSweep, fingerprintOf, type Limits, NO_LIMITS } from "@hstar/sweep";
import { LRUCache } from "lru-cache";

/** What a thread needs to work on a stored sweep. */
export interface SweepSource {
  readonly id: string;
  readonly spec: string;
  readonly fingerprint: string;
  readonly limits: Limits;
}

export interface OpenSweep {
  readonly design: Design;
  readonly study: Study;
  readonly limits: Limits;
}

const opened = new LRUCache<string, OpenSweep>({ max: 8 });

export function openSweep({ id, spec, fingerprint, limits }: SweepSource, studies: readonly Study[]): OpenSweep {
  const known = opened.get(id);
  if (known) return known;
  const study = studies.find(({ manifest }) => fingerprintOf(manifest) === fingerprint);
  if (!study) throw new Error(`No study here has the fingerprint ${fingerprint}.`);
  const sweep = { design: designSweep(JSON.parse(spec), [study.manifest], NO_LIMITS), study, limits };
  opened.set(id, sweep);
  return sweep;
}

const LONGEST_MESSAGE = 2000;

export function failureOf(design: Design, cell: number, replication: number | null, error: unknown): Failure {
  const message = isHstarError(error) ? `${error.message} ${error.problem.remedy}` : messageOf(error);
  return { cell, parameters: cellLabels(design, cell), replication, message: message.slice(0, LONGEST_MESSAGE) };
}
