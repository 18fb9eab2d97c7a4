export { CSV_LIMITS, type CsvLimits, overCsvLimit } from "./limits.ts";
export { lookalikeIds, plainName } from "./names.ts";
export { readRecords } from "./records.ts";
export type { ColumnKind, Reading, RecordsRequest } from "./request.ts";
