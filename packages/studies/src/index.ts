export { lq } from "./lq/study.ts";
