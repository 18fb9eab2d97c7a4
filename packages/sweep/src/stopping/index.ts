export { type Judgement, judgeGroup, standingColumns } from "./contenders.ts";
export { countsOf, nextCount } from "./counts.ts";
export { judgePrecision } from "./precision.ts";
