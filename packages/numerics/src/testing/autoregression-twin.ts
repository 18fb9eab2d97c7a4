import type { Autoregression, AutoregressionSums } from "../autoregression.ts";

/** The WebAssembly kernel in plain TypeScript, operation for operation, on any source of normals. */
export function autoregressionTwin(process: Autoregression, normal: () => number): AutoregressionSums {
  const sums = { squares: 0, fourths: 0, changes: 0, discounted: 0, ends: 0 };
  for (let trajectory = 0; trajectory < process.trajectories; trajectory++) {
    let y = 0;
    let weight = 1;
    for (let k = 0; k < process.steps; k++) {
      const q = y * y;
      y = process.decay * y + normal();
      sums.squares += q;
      sums.fourths += q * q;
      sums.changes += q * (y * y - q);
      sums.discounted += weight * (y * y);
      weight = weight >= 1e-40 ? weight * process.discount : 0;
    }
    sums.ends += y * y;
  }
  return sums;
}
