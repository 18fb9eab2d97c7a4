export * from "./dynamics.ts";
export * from "./factor.ts";
export * from "./matrix.ts";
export * from "./products.ts";
