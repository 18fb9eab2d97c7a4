import type { Random } from "../random.ts";
import { at, type Matrix } from "./matrix.ts";
import { padded, workspaceOf } from "./workspace.ts";

/**
 * Trajectories of x′ = step·(x, u) + factor·ξ from x = 0, one after another and a block of transitions at a time.
 * Each transition draws standard normals: its inputs u, if `step` is wider than tall, and then its noise ξ.
 */
export class LinearWalk {
  /** The latest block, with a row for each transition: x, (u, ξ) and x′. */
  readonly from: Float64Array;
  readonly draws: Float64Array;
  readonly to: Float64Array;
  readonly #factors: Float64Array;
  readonly #state: Float64Array;
  readonly #drawn: number;
  readonly #length: number;
  #age = 0;

  /** A trajectory has `length` transitions, and a block at most `block`. */
  constructor(step: Matrix, factor: Matrix, length: number, block: number) {
    const { rows: d, columns: n } = step;
    this.from = new Float64Array(block * d);
    this.draws = new Float64Array(block * n);
    this.to = new Float64Array(block * d);
    this.#factors = new Float64Array(padded(d) * (n + d));
    this.#state = new Float64Array(d);
    this.#drawn = n;
    this.#length = length;
    for (let i = 0; i < d; i++) {
      const first = (i - (i % 4)) * (n + d) + (i % 4);
      for (let j = 0; j < n + d; j++) this.#factors[first + 4 * j] = j < n ? at(step, i, j) : at(factor, i, j - n);
    }
  }

  /** Makes the next transition the first of a trajectory. */
  restart(): void {
    this.#age = 0;
  }

  advance(random: Pick<Random, "fillNormal">, count: number): void {
    const state = this.#state;
    const d = state.length;
    const n = this.#drawn;
    const normals = count * n === this.draws.length ? this.draws : this.draws.subarray(0, count * n);
    random.fillNormal(normals);

    const draws = this.#factors.length;
    const from = draws + count * n;
    const to = from + count * d + 4 + d;
    const end = to + count * d;
    const { kernel, doubles, base } = workspaceOf(end + 4);
    doubles.set(this.#factors);
    doubles.set(normals, draws);
    doubles.set(state, to - d);
    kernel.linearSteps(
      base,
      base + 8 * draws,
      base + 8 * from,
      base + 8 * to,
      8 * d,
      8 * n,
      count,
      this.#age,
      this.#length,
    );
    this.from.set(doubles.subarray(from, from + count * d));
    this.to.set(doubles.subarray(to, end));
    for (let i = 0; i < d; i++) state[i] = doubles[end - d + i];
    this.#age = (this.#age + count) % this.#length;
  }
}
