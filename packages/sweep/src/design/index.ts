export { cellLabels, resolveCell, rowIdentity } from "./cell.ts";
export { identityColumns } from "./columns.ts";
export { designSweep } from "./design.ts";
export { fingerprintOf, seriesKeys } from "./keys.ts";
export { ESTIMATE_BYTES, planSweep } from "./plan.ts";
export { sampleCells } from "./sample.ts";
export type { Adaptive, Axis, Cell, CellRow, Design, Optimize, Plan, Stopped, Unrunnable } from "./types.ts";
