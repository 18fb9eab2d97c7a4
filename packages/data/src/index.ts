export { MOST_BYTES, tooManyBytes } from "./limits.ts";
export { readRecords } from "./records.ts";
export type { ColumnKind, Reading, RecordsRequest } from "./request.ts";
