export { type Compute, call } from "./compute/compute.ts";
export { createIsolated } from "./compute/isolated.ts";
export { createPool, type PoolOptions } from "./compute/pool.ts";
export { every } from "./every.ts";
export type { Log } from "./log.ts";
export { Planner } from "./planner.ts";
export { Reconciler } from "./reconciler.ts";
export { Runner } from "./runner.ts";
export { firstTasks } from "./work.ts";
