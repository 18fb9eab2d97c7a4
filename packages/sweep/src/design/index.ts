export { cellLabels, resolveCell, rowIdentity } from "./cell.ts";
export { identityColumns } from "./columns.ts";
export { designSweep } from "./design.ts";
export { fingerprintOf, seriesKeys } from "./keys.ts";
export { planSweep } from "./plan.ts";
export type { Axis, Cell, CellRow, Design, Optimize, Plan, Unrunnable } from "./types.ts";
