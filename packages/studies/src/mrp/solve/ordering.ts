import type { Process } from "../process.ts";
import { Graph } from "./graph.ts";

/** The states `low` to `high - 1`. */
export type Range = Readonly<{ low: number; high: number }>;

/** The elimination of one component, whose states are numbered from 0. */
export interface Ordering {
  readonly order: Int32Array;
  /** The entries of both triangular factors, the diagonal included. */
  readonly graph: Graph;
  /** The multiplications in one factorisation. */
  readonly work: number;
}

export type Allowance = Readonly<{ work: number; entries: number }>;

/** Looking up an edge costs about as much as this many multiplications. */
const LOOKUP_COST = 32;
/** Once the best state is linked to a third of many others, they fill in whatever the order. */
const DENSE = { share: 1 / 3, states: 128 };

/** What is left of a component as its states are removed, fewest sources × targets first (Markowitz, 1957). */
class Elimination {
  readonly graph: Graph;
  readonly order: Int32Array;
  left: number;
  work = 0;
  /** The edges looked up so far. */
  lookups = 0;
  private readonly size: number;
  private readonly ins: Int32Array;
  private readonly outs: Int32Array;
  /** The last removal that joined each state as a source, and as a target, by the `left` that it left. */
  private readonly lastSource: Int32Array;
  private readonly lastTarget: Int32Array;
  /** A tournament of cost·size + state: each node holds the lesser of its two children. */
  private readonly keys: Float64Array;

  constructor({ first, to }: Process, { low, high }: Range) {
    const size = high - low;
    this.size = this.left = size;
    this.graph = new Graph(size);
    this.order = new Int32Array(size);
    this.ins = new Int32Array(size);
    this.outs = new Int32Array(size);
    this.lastSource = new Int32Array(size);
    this.lastTarget = new Int32Array(size);
    this.keys = new Float64Array(2 * size).fill(Infinity);
    for (let s = 0; s < size; s++) {
      this.graph.join(s, s);
      for (let t = first[low + s]; t < first[low + s + 1]; t++) if (to[t] < high) this.join(s, to[t] - low);
    }
    for (let s = 0; s < size; s++) this.rank(s);
  }

  get leastCost(): number {
    return Math.floor(this.keys[1] / this.size);
  }

  /** Removes the best state. If it costs at most `fillUpTo`, its sources are joined to its targets. */
  remove(fillUpTo: number): void {
    const s = this.keys[1] % this.size;
    this.order[this.size - this.left--] = s;
    this.setKey(s, Infinity);
    const sources = this.graph.sources(s).filter(this.remains);
    const targets = this.graph.targets(s).filter(this.remains);
    const cost = sources.length * targets.length;
    this.work += cost;
    if (cost <= fillUpTo) this.fill(sources, targets);
    for (const from of sources) this.outs[from]--;
    for (const to of targets) this.ins[to]--;
    for (const from of sources) this.rank(from);
    for (const to of targets) this.rank(to);
  }

  removeRestAsDense(): void {
    const rest = Array.from(this.order.keys()).filter(this.remains);
    for (const from of rest) for (const to of rest) this.graph.join(from, to);
    this.order.set(rest, this.size - this.left);
    this.work += (this.left * this.left * this.left) / 3;
    this.left = 0;
  }

  private readonly remains = (s: number): boolean => this.keys[this.size + s] < Infinity;

  /** Costly removals come in runs with much the same neighbours, so pairs that the last one joined are skipped. */
  private fill(sources: number[], targets: number[]): void {
    const { left, lastSource, lastTarget } = this;
    const fresh = targets.filter((to) => lastTarget[to] !== left + 1);
    for (const from of sources) {
      const wanted = lastSource[from] === left + 1 ? fresh : targets;
      for (const to of wanted) this.join(from, to);
      this.lookups += wanted.length;
      lastSource[from] = left;
    }
    for (const to of targets) lastTarget[to] = left;
  }

  private join(from: number, to: number): void {
    if (from === to || !this.graph.join(from, to)) return;
    this.outs[from]++;
    this.ins[to]++;
  }

  private rank(s: number): void {
    this.setKey(s, this.ins[s] * this.outs[s] * this.size + s);
  }

  private setKey(s: number, key: number): void {
    const { keys } = this;
    for (let node = this.size + s, least = key; node >= 1 && keys[node] !== least; node >>= 1) {
      keys[node] = least;
      least = Math.min(least, keys[node ^ 1]);
    }
  }
}

/** An order with all its fill, or nothing as soon as that looks like passing the allowance. */
export function completeOrdering(process: Process, range: Range, allowance: Allowance): Ordering | undefined {
  const elimination = new Elimination(process, range);
  while (elimination.left > 0) {
    const { left, leastCost, work, lookups, graph } = elimination;
    const spare = allowance.work - work - LOOKUP_COST * lookups;
    if (left >= DENSE.states && Math.sqrt(leastCost) >= DENSE.share * left) {
      if ((left * left * left) / 3 > spare || graph.edges + left * left > allowance.entries) return undefined;
      elimination.removeRestAsDense();
    } else {
      // The states that are left will hardly get cheaper.
      if (leastCost * Math.max(left, LOOKUP_COST) > spare || graph.edges > allowance.entries) return undefined;
      elimination.remove(Infinity);
    }
  }
  return elimination;
}

/** An order that keeps only the fill of chains and trees, which an iteration would be slow to cross. */
export function incompleteOrdering(process: Process, range: Range): Ordering {
  const elimination = new Elimination(process, range);
  while (elimination.left > 0) elimination.remove(4);
  return elimination;
}
