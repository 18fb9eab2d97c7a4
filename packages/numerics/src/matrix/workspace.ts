import { newInstance, PAGE_BYTES } from "../wasm.ts";

/** The exports of assembly/matrix.ts, which describes their arguments. */
interface MatrixKernels {
  readonly memory: WebAssembly.Memory;
  crossProducts(...sizes: number[]): void;
  linearSteps(...sizes: number[]): void;
}

interface Workspace {
  readonly kernel: MatrixKernels;
  readonly doubles: Float64Array;
  /** The address of `doubles`. */
  readonly base: number;
}

let workspace: Workspace | undefined;

/** The kernels work on four entries at a time. */
export const padded = (count: number): number => 4 * Math.ceil(count / 4);

/** Room for one call of a kernel. All callers share it, so nothing in it lasts. */
export function workspaceOf(length: number): Workspace {
  if (workspace && workspace.doubles.length >= length) return workspace;
  const kernel = workspace?.kernel ?? (newInstance() as unknown as MatrixKernels);
  const { memory } = kernel;
  const base = workspace?.base ?? memory.buffer.byteLength;
  memory.grow(Math.ceil((base + 8 * length - memory.buffer.byteLength) / PAGE_BYTES));
  workspace = { kernel, base, doubles: new Float64Array(memory.buffer, base) };
  return workspace;
}
