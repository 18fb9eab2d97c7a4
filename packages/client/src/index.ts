export {
  type DownloadFormat,
  type DownloadQuery,
  HstarClient,
  type PageQuery,
  type PlanOptions,
  type SubmitOptions,
  type WatchOptions,
} from "./client.ts";
export { parseColumns, parseSort, type SortKey, splitNames } from "./columns.ts";
export { readTable, TABLE_PAGE_ROWS } from "./paging.ts";
export type { ClientOptions, Connection } from "./transport.ts";
export * from "./types.ts";
export { type Condition, formatEquality, type Operator, parseWhere, satisfies } from "./where.ts";
export { decodeRow, encodeRow } from "./wire.ts";
