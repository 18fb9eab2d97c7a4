export type { NewChunks, Packed, Range, Spans } from "./chunks.ts";
export type { TaskResult } from "./commit.ts";
export type { Connection } from "./database.ts";
export type { NewOptima } from "./optima.ts";
export { connectPostgres } from "./postgres.ts";
export type { NewRows, RowUpdates } from "./rows.ts";
export { openStore, type Store } from "./store.ts";
export type { Description, NewSweep, StoredSummary, SweepDefinition } from "./sweeps.ts";
export type { NewTask, StartedTask } from "./tasks.ts";
