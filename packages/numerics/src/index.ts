export { type Autoregression, type AutoregressionSums, simulateAutoregression } from "./autoregression.ts";
export { canonicalJson } from "./canonical-json.ts";
export { CountFlow } from "./counts.ts";
export { exp, expm1, log, log1p, pow } from "./elementary.ts";
export { normalCdf, normalQuantile } from "./normal.ts";
export { type PathsRequest, type PathTotals, pathsSampler } from "./paths.ts";
export { pathsBytes, WALKERS } from "./paths-tables.ts";
export { Random } from "./random.ts";
export { type StreamKey, streamKey } from "./stream-key.ts";
