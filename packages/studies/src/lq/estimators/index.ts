import type { Estimator } from "./estimator.ts";
import { lstd } from "./lstd.ts";
import { meanPathTd } from "./mean-path-td.ts";
import { monteCarlo } from "./monte-carlo.ts";

export const ESTIMATORS: ReadonlyMap<string, Estimator> = new Map([
  ["lstd", lstd],
  ["monte-carlo", monteCarlo],
  ["mean-path-td", meanPathTd],
]);
