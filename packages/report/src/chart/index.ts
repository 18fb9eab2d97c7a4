export type { TopLevelSpec as ChartSpec } from "vega-lite";
export { buildChart, chartNotes } from "./build.ts";
export { type ChartChoice, type ChartFlags, type ChartKind, chooseChart } from "./choose.ts";
export { svgOf } from "./svg.ts";
