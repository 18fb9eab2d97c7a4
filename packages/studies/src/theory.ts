export * from "./lq/public.ts";
export * from "./lq-control/public.ts";
export * from "./lq-vector/public.ts";
export * from "./mrp/public.ts";
