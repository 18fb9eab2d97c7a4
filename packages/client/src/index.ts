export { HstarClient, type PageQuery, type SubmitOptions, type WatchOptions } from "./client.ts";
export type { ClientOptions, Connection } from "./transport.ts";
export * from "./types.ts";
export { decodeRow, encodeRow } from "./wire.ts";
