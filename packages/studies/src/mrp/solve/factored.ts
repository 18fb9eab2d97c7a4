import type { Process } from "../process.ts";
import { ComponentSystem } from "./component-system.ts";
import type { Block, Pattern } from "./pattern.ts";
import { TriangularFactors } from "./triangular.ts";

/** D − W for one set of weights, of which it keeps a copy. In both solves `out` may be b itself. */
export class Factored {
  private readonly process: Process;
  private readonly blocks: readonly Block[];
  private readonly weights: Float64Array;
  /** The weight from each state out of its component, with the leak. Infinite where D = 0, which makes x = 0. */
  private readonly exits: Float64Array;
  private readonly factors: TriangularFactors;
  private readonly iterated = new Map<Block, ComponentSystem>();

  constructor(process: Process, pattern: Pattern) {
    this.process = process;
    this.blocks = pattern.blocks;
    this.weights = new Float64Array(process.to.length);
    this.exits = new Float64Array(process.size);
    this.factors = new TriangularFactors(process, pattern);
    const parts = { process, weights: this.weights, exits: this.exits, factors: this.factors };
    for (const block of pattern.blocks) {
      if (block.method === "iteration") this.iterated.set(block, new ComponentSystem(parts, block));
    }
  }

  refactor(weights: Float64Array, leak?: Float64Array): this {
    const { first, to } = this.process;
    const { exits } = this;
    this.weights.set(weights);
    for (const block of this.blocks) {
      const single = block.method === "substitution";
      for (let s = block.low; s < block.high; s++) {
        const beyond = single ? s + 1 : block.high;
        let exit = leak === undefined ? 0 : leak[s];
        let inside = 0;
        for (let t = first[s], end = first[s + 1]; t < end; t++) {
          if (to[t] >= beyond) exit += weights[t];
          else inside += weights[t];
        }
        exits[s] = exit + inside === 0 ? Infinity : exit;
      }
      if (!single) this.factors.factor(block, weights, exits);
    }
    return this;
  }

  /** The x with (D − W)·x = b. */
  solve(b: Float64Array, out: Float64Array = new Float64Array(b.length)): Float64Array {
    return this.substitute(b, out, true);
  }

  /** Like `solve`, but only rough on a component that it would iterate: for preconditioning a larger iteration. */
  approximate(b: Float64Array, out: Float64Array): Float64Array {
    return this.substitute(b, out, false);
  }

  private substitute(b: Float64Array, out: Float64Array, iterate: boolean): Float64Array {
    const { size, first, to } = this.process;
    const { blocks, weights, exits } = this;
    for (let index = blocks.length - 1; index >= 0; index--) {
      const block = blocks[index];
      const single = block.method === "substitution";
      for (let s = block.high - 1; s >= block.low; s--) {
        const beyond = single ? s + 1 : block.high;
        let sum = b[s];
        for (let t = first[s], end = first[s + 1]; t < end; t++) {
          const x = to[t];
          if (x >= beyond && x < size) sum += weights[t] * out[x];
        }
        out[s] = single ? sum / exits[s] : sum;
      }
      if (iterate && block.method === "iteration") this.iterated.get(block)?.solve(out, false);
      else if (!single) this.factors.solve(block, out, 0);
    }
    return out;
  }

  /** The x with (D − W)′·x = b. */
  solveTransposed(b: Float64Array, out: Float64Array = new Float64Array(b.length)): Float64Array {
    const { size, first, to } = this.process;
    const { weights, exits } = this;
    out.set(b);
    for (const block of this.blocks) {
      const single = block.method === "substitution";
      if (block.method === "elimination") this.factors.solveTransposed(block, out, 0);
      else if (!single) this.iterated.get(block)?.solve(out, true);
      for (let s = block.low; s < block.high; s++) {
        const beyond = single ? s + 1 : block.high;
        if (single) out[s] /= exits[s];
        for (let t = first[s], end = first[s + 1]; t < end; t++) {
          const x = to[t];
          if (x >= beyond && x < size) out[x] += weights[t] * out[s];
        }
      }
    }
    return out;
  }
}
