export { type ResultColumns, resultRows } from "./cell.ts";
export { ESTIMATE_COLUMNS, measureColumns, OPTIMUM_COLUMNS } from "./columns.ts";
