import type { Process } from "../process.ts";
import { Iteration, type LinearSystem } from "./iteration.ts";
import type { Range } from "./ordering.ts";
import type { TriangularFactors } from "./triangular.ts";

interface Parts {
  readonly process: Process;
  readonly weights: Float64Array;
  readonly exits: Float64Array;
  readonly factors: TriangularFactors;
}

/**
 * The equations of a component whose factors are incomplete, with its states numbered from 0. D is never formed: a row
 * is exit·x(s) + Σ w·(x(s) − x(to)), and a column balances the flows w·x(s), so a small exit is not rounded away.
 */
export class ComponentSystem implements LinearSystem {
  private readonly parts: Parts;
  private readonly range: Range;
  private readonly iteration: Iteration;
  private readonly b: Float64Array;
  private transposed = false;

  constructor(parts: Parts, range: Range) {
    this.parts = parts;
    this.range = range;
    this.iteration = new Iteration(range.high - range.low);
    this.b = new Float64Array(range.high - range.low);
  }

  /** Turns the right-hand side in the component's range of `all` into the solution. */
  solve(all: Float64Array, transposed: boolean): void {
    const x = all.subarray(this.range.low, this.range.high);
    this.transposed = transposed;
    this.b.set(x);
    this.precondition(x);
    this.iteration.solve(this, x);
  }

  precondition(v: Float64Array): void {
    const { range } = this;
    if (this.transposed) this.parts.factors.solveTransposed(range, v, range.low);
    else this.parts.factors.solve(range, v, range.low);
  }

  multiply(x: Float64Array, out: Float64Array): void {
    if (this.transposed) this.multiplyColumns(x, out);
    else this.multiplyRows(x, out);
  }

  residual(x: Float64Array, out: Float64Array, sizes: Float64Array): void {
    const { process, weights, exits } = this.parts;
    const { first, to } = process;
    const { low, high } = this.range;
    const { b, transposed } = this;
    out.set(b);
    sizes.fill(0);
    const add = (i: number, term: number, size: number): void => {
      if (exits[low + i] === Infinity) return;
      out[i] += term;
      sizes[i] += size + Math.abs(out[i]);
    };
    for (let s = low, i = 0; s < high; s++, i++) {
      if (exits[s] === Infinity) out[i] = 0;
      add(i, -exits[s] * x[i], exits[s] * Math.abs(x[i]));
      for (let t = first[s]; t < first[s + 1]; t++) {
        if (to[t] >= high || to[t] === s || weights[t] === 0) continue;
        const j = to[t] - low;
        if (transposed) {
          const flow = weights[t] * x[i];
          add(i, -flow, Math.abs(flow));
          add(j, flow, Math.abs(flow));
        } else add(i, weights[t] * (x[j] - x[i]), weights[t] * (Math.abs(x[j]) + Math.abs(x[i])));
      }
    }
  }

  private multiplyRows(x: Float64Array, out: Float64Array): void {
    const { process, weights, exits } = this.parts;
    const { first, to } = process;
    const { low, high } = this.range;
    for (let s = low; s < high; s++) {
      const value = x[s - low];
      let sum = exits[s] === Infinity ? 0 : exits[s] * value;
      for (let t = first[s]; t < first[s + 1]; t++) if (to[t] < high) sum += weights[t] * (value - x[to[t] - low]);
      out[s - low] = sum;
    }
  }

  private multiplyColumns(x: Float64Array, out: Float64Array): void {
    const { process, weights, exits } = this.parts;
    const { first, to } = process;
    const { low, high } = this.range;
    out.fill(0);
    for (let s = low; s < high; s++) {
      const value = x[s - low];
      let outflow = exits[s] * value;
      for (let t = first[s]; t < first[s + 1]; t++) {
        if (to[t] >= high || to[t] === s) continue;
        outflow += weights[t] * value;
        out[to[t] - low] -= weights[t] * value;
      }
      out[s - low] += outflow;
    }
    for (let s = low; s < high; s++) if (exits[s] === Infinity) out[s - low] = 0;
  }
}
