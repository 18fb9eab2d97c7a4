export { canonicalJson } from "./canonical-json.ts";
export { exp, expm1, log, log1p, pow } from "./elementary.ts";
export { normalCdf, normalQuantile } from "./normal.ts";
