export { createInProcessQueue } from "./in-process.ts";
export type { Consumer, Job, JobQueue } from "./queue.ts";
