export { show } from "../model/refusals.ts";
export { type Analysis, analyzeLog, FEW_VISITORS, type Finding } from "./analyze.ts";
export { type Log, relabel, rememberStart } from "./log.ts";
