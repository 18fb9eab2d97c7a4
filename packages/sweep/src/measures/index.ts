export { type ResultColumns, resultRows } from "./cell.ts";
export { measureColumns, OPTIMUM_COLUMNS } from "./columns.ts";
