export { Groups } from "./groups.ts";
export { contestColumns, optimumOf } from "./optimum.ts";
