export { Groups, type Scaling } from "./groups.ts";
export { contestColumns, optimumOf } from "./optimum.ts";
export { type OptimumAt, slopesOf } from "./slope.ts";
