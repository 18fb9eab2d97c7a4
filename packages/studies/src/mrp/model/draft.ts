import type { Process } from "../process.ts";
import { componentsOf, type Graph } from "./components.ts";

export const END = -1;

/** A process being written, one state after another. States are referred to by their place in that order. */
export class Draft {
  private readonly names: string[] = [];
  private readonly first: number[] = [];
  private readonly to: number[] = [];
  private readonly weight: number[] = [];
  private readonly mean: number[] = [];
  private readonly variance: number[] = [];
  private readonly start = new Map<number, number>();

  /** Begins the next state. The weights of starting are scaled to sum to 1. */
  state(name: string, startWeight = 0): this {
    if (startWeight > 0) this.start.set(this.names.length, startWeight);
    this.names.push(name);
    this.first.push(this.to.length);
    return this;
  }

  /** Adds a transition from the latest state. Its weights are scaled to sum to 1, and those of 0 are dropped. */
  move(to: number, weight: number, mean: number, variance: number): this {
    if (weight === 0) return this;
    this.to.push(to);
    this.weight.push(weight);
    this.mean.push(mean);
    this.variance.push(variance);
    return this;
  }

  graph(): Graph {
    const size = this.names.length;
    const first = new Int32Array(size + 1);
    first.set(this.first);
    first[size] = this.to.length;
    return { first, to: new Int32Array(this.to).map((x) => (x === END ? size : x)) };
  }

  /** Drops the states that cannot be reached, and numbers the rest by component. */
  finish(): Process {
    const graph = this.graph();
    const { order, bounds } = componentsOf(graph, this.start.keys());
    const size = order.length;
    const renumbered = new Int32Array(graph.first.length).fill(size);
    const first = new Int32Array(size + 1);
    const names: string[] = [];
    const indexOf = new Map<string, number>();
    for (let s = 0; s < size; s++) {
      renumbered[order[s]] = s;
      first[s + 1] = first[s] + graph.first[order[s] + 1] - graph.first[order[s]];
      names.push(this.names[order[s]]);
      indexOf.set(names[s], s);
    }

    const to = new Int32Array(first[size]);
    const [p, mean, variance] = [0, 1, 2].map(() => new Float64Array(to.length));
    let acyclic = bounds.length === size + 1;
    for (let s = 0; s < size; s++) {
      const shift = graph.first[order[s]] - first[s];
      let total = 0;
      for (let e = first[s]; e < first[s + 1]; e++) total += this.weight[e + shift];
      for (let e = first[s]; e < first[s + 1]; e++) {
        to[e] = renumbered[graph.to[e + shift]];
        p[e] = this.weight[e + shift] / total;
        mean[e] = this.mean[e + shift];
        variance[e] = this.variance[e + shift];
        if (to[e] === s) acyclic = false;
      }
    }

    const start = new Float64Array(size);
    const total = [...this.start.values()].reduce((sum, weight) => sum + weight, 0);
    for (const [s, weight] of this.start) start[renumbered[s]] = weight / total;
    const startStates = [...this.start.keys()].map((s) => renumbered[s]);
    return { size, names, indexOf, start, startStates, first, to, p, mean, variance, components: bounds, acyclic };
  }
}
