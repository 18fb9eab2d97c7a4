import { exp, type Random } from "@hstar/numerics";
import type { Matrix } from "@hstar/numerics/matrix";
import type { TransitionSource } from "../td/stochastic.ts";
import type { Design } from "./model.ts";

const NOISE_BLOCK = 512;

/** The transitions one by one, from the same draws that the kernel sums. */
export function scalarTransitions(
  { system: { a, c }, h, N, g, nu }: Design,
  random: Pick<Random, "reset" | "fillNormal">,
): TransitionSource {
  const decay = exp(a * h);
  const noise = new Float64Array(NOISE_BLOCK);
  // y = x/√ν, and the transitions left in the trajectory under way.
  const state = new Float64Array(2);

  function writeRows(rows: Float64Array, first: number, count: number): void {
    let y = state[0];
    let left = state[1];
    let square = nu * y * y;
    for (let i = 0, row = 3 * first; i < count; i++, row += 3) {
      y = decay * y + noise[i];
      const next = nu * y * y;
      rows[row] = square + c;
      rows[row + 1] = g * (next + c) - (square + c);
      rows[row + 2] = -h * square;
      square = next;
      if (--left === 0) {
        y = 0;
        square = nu * y * y;
        left = N - 1;
      }
    }
    state[0] = y;
    state[1] = left;
  }

  return {
    features: 1,
    reset(replication): void {
      random.reset(replication);
      state.set([0, N - 1]);
    },
    fill({ data }: Matrix, count): void {
      for (let done = 0; done < count; done += NOISE_BLOCK) {
        const size = Math.min(NOISE_BLOCK, count - done);
        random.fillNormal(noise.subarray(0, size));
        writeRows(data, done, size);
      }
    },
  };
}
