import { parentPort, workerData } from "node:worker_threads";
import { isHstarError } from "@hstar/study";
import { fingerprintOf } from "@hstar/sweep";
import { loadModules } from "../host/studies.ts";
import type { ReadAnswer } from "../modules/read.ts";

async function read(): Promise<ReadAnswer> {
  try {
    const modules = (await loadModules(workerData)).map(({ module, studies }) => ({
      ...module,
      studies: studies.map(({ manifest }) => ({ ...manifest, fingerprint: fingerprintOf(manifest) })),
    }));
    return { modules };
  } catch (error) {
    if (isHstarError(error)) return { problem: error.problem };
    throw error;
  }
}

parentPort?.postMessage(await read());
