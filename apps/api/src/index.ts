export type { ApiDeps } from "./deps.ts";
export type { GuardSettings } from "./guards/settings.ts";
export { type Listening, listen } from "./server.ts";
