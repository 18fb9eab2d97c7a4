export { buildChart } from "./build.ts";
export { type ChartChoice, type ChartFlags, type ChartKind, chooseChart } from "./choose.ts";
