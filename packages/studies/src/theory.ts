export * from "./lq/public.ts";
