export * from "./lq/public.ts";
export * from "./lq-control/public.ts";
