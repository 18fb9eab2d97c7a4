import type { Random } from "@hstar/numerics";
import { LinearWalk, type Matrix } from "@hstar/numerics/matrix";
import type { TransitionSource } from "../td/stochastic.ts";
import { type Features, productsOf } from "./features.ts";
import type { Design } from "./model.ts";

type Normals = Pick<Random, "reset" | "fillNormal">;

/** Transitions are made this many at a time, so that the innermost loops run over them and not over a few coordinates. */
const BLOCK = 64;

const walkOf = ({ F, factor, N }: Design): LinearWalk => new LinearWalk(F, factor, N - 1, BLOCK);

/** Gives y′Qy for the first rows y of a block, in an array that the next call overwrites. */
function costsOf({ rows: d, data: Q }: Matrix): (states: Float64Array, count: number) => Float64Array {
  const costs = new Float64Array(BLOCK);
  const sums = new Float64Array(BLOCK);
  return (states, count) => {
    costs.fill(0);
    for (let i = 0; i < d; i++) {
      for (let j = 0; j < i; j++) {
        const entry = Q[i * d + j];
        if (entry !== 0) for (let t = 0; t < count; t++) sums[t] += entry * states[t * d + j];
      }
      const diagonal = Q[i * d + i];
      for (let t = 0; t < count; t++) {
        const y = states[t * d + i];
        costs[t] += (2 * sums[t] + diagonal * y) * y;
        sums[t] = 0;
      }
    }
    return costs;
  };
}

export function vectorTransitions(design: Design, features: Features, normals: Normals): TransitionSource {
  const { system, h, g, gMinusOne } = design;
  const { d, c } = system;
  const walk = walkOf(design);
  const costs = costsOf(system.Q);
  const products = productsOf(d, features);
  const k = products.length;
  const width = 2 * k + 1;

  function writeFeature(a: number, rows: Float64Array, start: number, count: number): void {
    const { from, to } = walk;
    const { i, j, weight } = products[a];
    const constant = i === j ? c : 0;
    const discounted = g * weight;
    // The constant is kept apart, since it can dwarf the change of the product.
    const drift = gMinusOne * constant;
    for (let x = 0, at = start + a; x < count * d; x += d, at += width) {
      const product = weight * from[x + i] * from[x + j];
      rows[at] = product + constant;
      rows[at + k] = discounted * to[x + i] * to[x + j] - product + drift;
    }
  }

  return {
    features: k,
    reset(replication): void {
      normals.reset(replication);
      walk.restart();
    },
    fill({ data }: Matrix, count): void {
      for (let done = 0; done < count; done += BLOCK) {
        const size = Math.min(BLOCK, count - done);
        walk.advance(normals, size);
        for (let a = 0; a < k; a++) writeFeature(a, data, done * width, size);
        const cost = costs(walk.from, size);
        for (let t = 0; t < size; t++) data[(done + t) * width + 2 * k] = -h * cost[t];
      }
    },
  };
}

/** A replication's mean over trajectories of Σ gᵏ·rₖ, over all N states. */
export function meanReturns(design: Design, normals: Normals): (replication: number) => number {
  const { system, h, g, N, M } = design;
  const walk = walkOf(design);
  const costs = costsOf(system.Q);
  return (replication) => {
    normals.reset(replication);
    walk.restart();
    let total = 0;
    let discount = 1;
    for (let left = M * (N - 1), k = 1; left > 0; left -= BLOCK) {
      const size = Math.min(BLOCK, left);
      walk.advance(normals, size);
      const cost = costs(walk.to, size);
      for (let t = 0; t < size; t++) {
        // A discount stuck among the subnormal numbers would add nothing, slowly.
        discount = discount < 1e-280 ? 0 : discount * g;
        total += discount * cost[t];
        if (++k === N) {
          k = 1;
          discount = 1;
        }
      }
    }
    return (-h * total) / M;
  };
}
