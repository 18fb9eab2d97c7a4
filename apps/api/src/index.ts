export type { ApiDeps } from "./deps.ts";
export { type Listening, listen } from "./server.ts";
