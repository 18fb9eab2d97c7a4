export * from "./dynamics.ts";
export * from "./factor.ts";
export * from "./linear-walk.ts";
export * from "./matrix.ts";
export * from "./products.ts";
