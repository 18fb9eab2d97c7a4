export {
  type DownloadFormat,
  HstarClient,
  type PageQuery,
  type PlanOptions,
  type SubmitOptions,
  type WatchOptions,
} from "./client.ts";
export { parseColumns, parseSort, type SortKey, splitNames, suggestColumn } from "./columns.ts";
export { readTable, TABLE_PAGE_ROWS } from "./paging.ts";
export type { ClientOptions } from "./transport.ts";
export {
  type Deletion,
  type Example,
  type Failure,
  isFinished,
  type Layout,
  type Page,
  type PlanCost,
  type Progress,
  type Provenance,
  type Row,
  type StoredReplication,
  type StudyListing,
  SWEEP_STATES,
  type Sweep,
  type SweepPlan,
  type SweepState,
  type SweepSummary,
  TABLE_NAMES,
  type Table,
  type TableName,
  type TableQuery,
  type WorkerListing,
} from "./types.ts";
export { type Condition, formatEquality, type Operator, parseWhere, satisfies } from "./where.ts";
export { encodeRow } from "./wire.ts";
