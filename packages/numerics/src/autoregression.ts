import { checkReplication, type StreamKey } from "./stream-key.ts";
import { BLOCK, wasm } from "./wasm.ts";

/** Trajectories of y₀ = 0, yₖ₊₁ = decay·yₖ + ξₖ. The ξ are a stream's normals, one trajectory after another. */
export interface Autoregression {
  readonly decay: number;
  readonly discount: number;
  /** Transitions in a trajectory; at least one. */
  readonly steps: number;
  readonly trajectories: number;
}

/** With q = y², sums over every trajectory and every k from 0 to steps − 1. */
export interface AutoregressionSums {
  /** Σ qₖ */
  readonly squares: number;
  /** Σ qₖ² */
  readonly fourths: number;
  /** Σ qₖ·(qₖ₊₁ − qₖ), which keeps its digits where Σ qₖ·qₖ₊₁ − Σ qₖ² would not. */
  readonly changes: number;
  /** Σ discountᵏ·qₖ₊₁ */
  readonly discounted: number;
  /** Σ (qₖ₊₁ − qₖ): the last q of each trajectory. */
  readonly ends: number;
}

/** The replications that the kernel takes at once; `LANES` in assembly/autoregression.ts. */
const LANES = 4;

let state: Float64Array | undefined;

/**
 * Visits the sums of replications `first` to `first + count − 1` in order, in constant memory. Calls into WebAssembly
 * take one block each, because a call that is running is never upgraded to optimised code.
 */
export function simulateAutoregression(
  { decay, discount, steps, trajectories }: Autoregression,
  { key, first, count }: { readonly key: StreamKey; readonly first: number; readonly count: number },
  visit: (sums: AutoregressionSums, position: number) => void,
): void {
  checkReplication(first);
  checkReplication(first + Math.max(0, count - 1));
  const { memory, autoregressionSums, startAutoregression, advanceAutoregression } = wasm();
  state ??= new Float64Array(memory.buffer, autoregressionSums(), 5 * LANES);
  for (let position = 0; position < count; position += LANES) {
    const lanes = Math.min(LANES, count - position);
    startAutoregression(key[0], key[1], key[2], key[3], first + position);
    for (let left = steps * trajectories; left > 0; left -= BLOCK) {
      advanceAutoregression(lanes, Math.min(left, BLOCK), steps, decay, discount);
    }
    // Read before the first visit, which may use the kernel itself.
    const sums: AutoregressionSums[] = [];
    for (let lane = 0; lane < lanes; lane++) sums.push(readLane(state, lane));
    for (let lane = 0; lane < lanes; lane++) visit(sums[lane], position + lane);
  }
}

function readLane(sums: Float64Array, lane: number): AutoregressionSums {
  return {
    squares: sums[lane],
    fourths: sums[LANES + lane],
    changes: sums[2 * LANES + lane],
    discounted: sums[3 * LANES + lane],
    ends: sums[4 * LANES + lane],
  };
}
