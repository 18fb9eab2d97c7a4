import { WASM_BASE64 } from "../generated/wasm.ts";

/** The exports of assembly/index.ts. */
interface Wasm {
  exp(x: number): number;
  expm1(x: number): number;
  log(x: number): number;
  log1p(x: number): number;
  pow(x: number, y: number): number;
}

let instance: Wasm | undefined;

/** This thread's instance, made on first use so that importing the package costs nothing. */
export function wasm(): Wasm {
  instance ??= instantiate();
  return instance;
}

function instantiate(): Wasm {
  const module = new WebAssembly.Module(Buffer.from(WASM_BASE64, "base64"));
  return new WebAssembly.Instance(module).exports as unknown as Wasm;
}
