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
  return {
    features: 1,
    reset(replication): void {
      random.reset(replication);
      state.set([0, N - 1]);
    },
    fill({ data }: Matrix, count): void {
      let [y, left] = [state[0], state[1]];
      for (let done = 0; done < count; done += NOISE_BLOCK) {
        const size = Math.min(NOISE_BLOCK, count - done);
        random.fillNormal(noise.subarray(0, size));
        for (let i = 0, row = 3 * done; i < size; i++, row += 3) {
          const square = nu * y * y;
          y = decay * y + noise[i];
          data[row] = square + c;
          data[row + 1] = g * (nu * y * y + c) - (square + c);
          data[row + 2] = -h * square;
          if (--left === 0) {
            y = 0;
            left = N - 1;
          }
        }
      }
      state.set([y, left]);
    },
  };
}
