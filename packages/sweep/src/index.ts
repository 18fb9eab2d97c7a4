export * from "./design/index.ts";
export { readSweepFile, type SweepFile } from "./file/read.ts";
export { sweepFileJsonSchema, sweepFileSchema } from "./file/schema.ts";
export { DEFAULT_LIMITS, type Limits, limitsFromEnv, limitVariable, NO_LIMITS } from "./limits.ts";
export * from "./measures/index.ts";
export { nearest } from "./nearest.ts";
export * from "./optimum/index.ts";
export { unknownName } from "./refusals.ts";
export * from "./stopping/index.ts";
