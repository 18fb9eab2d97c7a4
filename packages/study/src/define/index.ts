export { defineStudy } from "./define.ts";
export type { Parameter, Theory } from "./definition.ts";
export type { Random } from "./stream.ts";
