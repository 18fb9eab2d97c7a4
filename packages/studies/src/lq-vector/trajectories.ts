import type { Random } from "@hstar/numerics";
import type { Matrix } from "@hstar/numerics/matrix";
import type { TransitionSource } from "../td/stochastic.ts";
import { type Features, productsOf } from "./features.ts";
import type { Design } from "./model.ts";

export type Normals = Pick<Random, "reset" | "fillNormal">;

const NOISE_STEPS = 64;

/** Steps through a replication's transitions, from `x` to `next`, one trajectory after another. */
class Walk {
  readonly x: Float64Array;
  readonly next: Float64Array;
  readonly #F: Float64Array;
  readonly #factor: Float64Array;
  readonly #Q: Float64Array;
  readonly #steps: number;
  readonly #normals: Normals;
  readonly #noise: Float64Array;
  #used = 0;
  #taken = 0;

  constructor({ system: { d, Q }, F, factor, N }: Design, normals: Normals) {
    this.x = new Float64Array(d);
    this.next = new Float64Array(d);
    this.#F = F.data;
    this.#factor = factor.data;
    this.#Q = Q.data;
    this.#steps = N - 1;
    this.#normals = normals;
    this.#noise = new Float64Array(NOISE_STEPS * d);
  }

  reset(replication: number): void {
    this.#normals.reset(replication);
    this.#used = this.#noise.length;
    this.#taken = 0;
  }

  step(): void {
    const { x, next } = this;
    const F = this.#F;
    const factor = this.#factor;
    const noise = this.#noise;
    const d = x.length;
    if (this.#used === noise.length) {
      this.#normals.fillNormal(noise);
      this.#used = 0;
    }
    const first = this.#used;
    const isStart = this.#taken === 0;
    for (let i = 0; i < d; i++) x[i] = isStart ? 0 : next[i];
    for (let i = 0, row = 0; i < d; i++, row += d) {
      let sum = 0;
      for (let j = 0; j < d; j++) sum += F[row + j] * x[j];
      for (let j = 0; j <= i; j++) sum += factor[row + j] * noise[first + j];
      next[i] = sum;
    }
    this.#used += d;
    if (++this.#taken === this.#steps) this.#taken = 0;
  }

  /** y′Qy */
  cost(y: Float64Array): number {
    const Q = this.#Q;
    let total = 0;
    for (let i = 0, row = 0; i < y.length; i++, row += y.length) {
      let sum = 0;
      for (let j = 0; j < i; j++) sum += Q[row + j] * y[j];
      total += (2 * sum + Q[row + i] * y[i]) * y[i];
    }
    return total;
  }
}

export function vectorTransitions(design: Design, features: Features, normals: Normals): TransitionSource {
  const { system, h, g, gMinusOne } = design;
  const walk = new Walk(design, normals);
  const products = productsOf(system.d, features);
  const lefts = Uint32Array.from(products, ({ i }) => i);
  const rights = Uint32Array.from(products, ({ j }) => j);
  const weights = Float64Array.from(products, ({ weight }) => weight);
  const constants = Float64Array.from(products, ({ i, j }) => (i === j ? system.c : 0));
  const k = products.length;
  return {
    features: k,
    reset: (replication) => walk.reset(replication),
    fill({ data }: Matrix, count): void {
      const { x, next } = walk;
      for (let done = 0, row = 0; done < count; done++, row += 2 * k + 1) {
        walk.step();
        for (let a = 0; a < k; a++) {
          const i = lefts[a];
          const j = rights[a];
          const product = weights[a] * x[i] * x[j];
          data[row + a] = product + constants[a];
          // The constant is kept apart, since it can dwarf the change of the product.
          data[row + k + a] = g * weights[a] * next[i] * next[j] - product + gMinusOne * constants[a];
        }
        data[row + 2 * k] = -h * walk.cost(x);
      }
    },
  };
}

/** A replication's mean over trajectories of Σ gᵏ·rₖ, over all N states. */
export function meanReturns(design: Design, normals: Normals): (replication: number) => number {
  const { h, g, N, M } = design;
  const walk = new Walk(design, normals);
  return (replication) => {
    walk.reset(replication);
    let total = 0;
    for (let trajectory = 0; trajectory < M; trajectory++) {
      // A discount stuck among the subnormal numbers would add nothing, slowly.
      for (let k = 1, discount = g; k < N; k++, discount = discount < 1e-280 ? 0 : discount * g) {
        walk.step();
        total += discount * walk.cost(walk.next);
      }
    }
    return (-h * total) / M;
  };
}
