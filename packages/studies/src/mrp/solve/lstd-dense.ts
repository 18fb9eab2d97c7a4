/** Weights that have decayed this far are dropped, since arithmetic on subnormal numbers is very slow. */
const NEGLIGIBLE = 1e-200;

/**
 * For a few states the equations are summed as the trajectories come, and no path is kept. A λ-return is a constant
 * plus weights, which sum to 1, on the states and the end. So the system has the form of batch TD's, and is likewise
 * eliminated without subtraction.
 */
export class DenseLstd {
  private readonly lambda: number;
  /** A row a state: the weight on each state, that on the end, and the constant. */
  private readonly sums: Float64Array;
  private readonly reduced: Float64Array;
  private readonly weights: Float64Array;
  private readonly values: Float64Array;

  constructor(size: number, lambda: number) {
    this.lambda = lambda;
    this.sums = new Float64Array(size * (size + 2));
    this.reduced = new Float64Array(size * (size + 2));
    this.weights = new Float64Array(size + 1);
    this.values = new Float64Array(size);
  }

  clear(): void {
    this.sums.fill(0);
  }

  add(states: Int32Array, rewards: Float64Array, length: number): void {
    const { lambda, sums, weights } = this;
    const size = this.values.length;
    for (let x = 0; x < size; x++) weights[x] = 0;
    weights[size] = 1;
    let constant = 0;
    for (let t = length - 1; t >= 0; t--) {
      const row = states[t] * (size + 2);
      constant = rewards[t] + lambda * constant;
      sums[row + size + 1] += constant;
      for (let x = 0; x <= size; x++) {
        const weight = weights[x];
        sums[row + x] += weight;
        weights[x] = weight < NEGLIGIBLE ? 0 : lambda * weight;
      }
      weights[states[t]] += 1 - lambda;
    }
  }

  solve(): Float64Array {
    const { reduced, values } = this;
    const size = values.length;
    const width = size + 2;
    reduced.set(this.sums);
    for (let k = 0; k < size; k++) {
      const row = k * width;
      let pivot = 0;
      for (let x = k + 1; x <= size; x++) pivot += reduced[row + x];
      if (pivot === 0) continue;
      for (let x = k + 1; x < width; x++) reduced[row + x] /= pivot;
      for (let other = row + width; other < reduced.length; other += width) {
        const weight = reduced[other + k];
        if (weight !== 0) for (let x = k + 1; x < width; x++) reduced[other + x] += weight * reduced[row + x];
      }
    }
    for (let s = size - 1; s >= 0; s--) {
      let value = reduced[s * width + size + 1];
      for (let x = s + 1; x < size; x++) value += reduced[s * width + x] * values[x];
      values[s] = value;
    }
    return values;
  }
}
