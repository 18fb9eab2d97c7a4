import type { Variant } from "@hstar/study";
import type { Estimator } from "./estimator.ts";
import { lstd } from "./lstd.ts";
import { meanPathTd } from "./mean-path-td.ts";
import { monteCarlo } from "./monte-carlo.ts";

export const ESTIMATORS: ReadonlyMap<string, Estimator> = new Map([
  ["lstd", lstd],
  ["monte-carlo", monteCarlo],
  ["mean-path-td", meanPathTd],
]);

export function estimatorOf(variant: Variant): Estimator {
  const estimator = ESTIMATORS.get(variant.estimator);
  if (!estimator) throw new Error(`The study lq has no estimator ${JSON.stringify(variant.estimator)}.`);
  return estimator;
}
