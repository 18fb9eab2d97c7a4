import { choiceOf, MOST_NARROW, type Network, sweepOrder } from "./counts-tables.ts";
import { checkReplication, type StreamKey } from "./stream-key.ts";
import { newInstance, PAGE_BYTES } from "./wasm.ts";

// The records of assembly/counts.ts, in bytes.
const STATE = {
  bytes: 64,
  first: 24,
  degree: 28,
  componentStart: 32,
  componentEnd: 36,
  mixed: 40,
  closed: 44,
  rewardAt: 48,
};
const TRANSITION = { bytes: 56, countAt: 0, mean: 8, cumulative: 16, to: 24, from: 28, deviation: 40, chance: 48 };

/** The kernel's number for the state that walkers enter by, whose transitions are the start distribution. */
const ENTRANCE = 0;

/** The exports of assembly/counts.ts. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  loadCounts(size: number, states: number, occupied: number, debts: number): void;
  startCounts(k0: number, k1: number, k2: number, k3: number, replication: number, isUniform: boolean): void;
  placeCounts(state: number, count: number): void;
  takeCounts(state: number): number;
  advanceCounts(): number;
  settleCounts(): number;
  earnedCounts(): number;
}

/**
 * Moves walkers through a network as whole counts, by the same law as one at a time.
 *
 * A component's states are emptied in `sweepOrder`, pass after pass, before the next component's. A crowd is split among
 * its transitions by binomial draws, and a smaller group as `Choice` describes. The rewards' noise waits until the
 * walkers have stopped: then it takes one sum for each state left, or for each transition taken if its variances differ.
 */
export class CountFlow {
  private readonly kernel = newInstance() as unknown as Kernel;
  private readonly view: DataView;
  private readonly states: number;
  private readonly transitions: number;
  /** The kernel's number for each state, and for the end. */
  private readonly numbers: Int32Array;
  /** In the network's order, with the entrance's last. */
  private readonly counts: Float64Array;
  private readonly rewards: Float64Array;

  constructor(network: Network) {
    const { size, start, first, to, p, mean, variance, components } = network;
    const order = sweepOrder(network);
    this.numbers = new Int32Array(size + 1).fill(size + 1);
    for (let i = 0; i < size; i++) this.numbers[order[i]] = i + 1;
    const starts = order.filter((s) => start[s] > 0);

    const { memory } = this.kernel;
    const transitionCount = to.length + starts.length;
    this.states = memory.buffer.byteLength;
    this.transitions = this.states + (size + 2) * STATE.bytes;
    const counts = this.transitions + transitionCount * TRANSITION.bytes;
    const rewards = counts + 8 * transitionCount;
    const occupied = rewards + 8 * (size + 1);
    const debts = occupied + 8 * Math.ceil((size + 2) / 64);
    memory.grow(Math.ceil((debts + 4 * transitionCount - this.states) / PAGE_BYTES));
    this.view = new DataView(memory.buffer);
    this.counts = new Float64Array(memory.buffer, counts, transitionCount);
    this.rewards = new Float64Array(memory.buffer, rewards, size + 1);
    this.kernel.loadCounts(size + 1, this.states, occupied, debts);
    for (let s = 0; s <= size; s++) {
      const state = this.stateAt(s < size ? this.numbers[s] : ENTRANCE);
      this.view.setUint32(state + STATE.rewardAt, rewards + 8 * s, true);
    }

    const zeros = new Float64Array(starts.length);
    const chances = Float64Array.from(starts, (s) => start[s]);
    this.writeState(ENTRANCE, [ENTRANCE, ENTRANCE + 1], to.length, {
      to: starts,
      p: chances,
      mean: zeros,
      variance: zeros,
    });
    for (let c = 1; c < components.length; c++) {
      for (let s = components[c - 1]; s < components[c]; s++) {
        const [from, end] = [first[s], first[s + 1]];
        this.writeState(this.numbers[s], [components[c - 1] + 1, components[c] + 1], from, {
          to: to.subarray(from, end),
          p: p.subarray(from, end),
          mean: mean.subarray(from, end),
          variance: variance.subarray(from, end),
        });
      }
    }
  }

  /** Goes to the start of a replication's stream, with walkers about to draw their first state. */
  begin(key: StreamKey, replication: number, noise: "uniform" | "normal", walkers: number): void {
    checkReplication(replication);
    this.kernel.startCounts(key[0], key[1], key[2], key[3], replication, noise === "uniform");
    this.kernel.placeCounts(ENTRANCE, walkers);
  }

  /** Walkers stop on reaching a closed state, and must be taken from it before it opens. */
  setClosed(state: number, closed: boolean): void {
    this.view.setUint8(this.stateAt(this.numbers[state]) + STATE.closed, closed ? 1 : 0);
  }

  place(state: number, walkers: number): void {
    this.kernel.placeCounts(this.numbers[state], walkers);
  }

  /** Removes a state's walkers, and returns how many they were. */
  take(state: number): number {
    return this.kernel.takeCounts(this.numbers[state]);
  }

  /** Moves every walker until it ends or stops, and returns their total reward. Calls are short, so that they get optimised. */
  run(): number {
    while (this.kernel.advanceCounts());
    while (this.kernel.settleCounts());
    return this.kernel.earnedCounts();
  }

  /** Writes out, and forgets, how often each transition was taken and the total reward on leaving each state. */
  collect(counts: Float64Array, rewards: Float64Array): void {
    counts.set(this.counts.subarray(0, counts.length));
    rewards.set(this.rewards.subarray(0, rewards.length));
    this.counts.fill(0);
    this.rewards.fill(0);
  }

  private stateAt(number: number): number {
    return this.states + number * STATE.bytes;
  }

  private writeState(
    number: number,
    component: readonly [number, number],
    first: number,
    { to, p, mean, variance }: Pick<Network, "to" | "p" | "mean" | "variance">,
  ): void {
    const { view } = this;
    const { limits, cumulative, chances } = choiceOf(p);
    const state = this.stateAt(number);
    const firstAt = this.transitions + first * TRANSITION.bytes;
    // Vectors compare signed bytes.
    for (let j = 0; j <= MOST_NARROW; j++) view.setInt8(state + j, (j < p.length ? limits[j] : 0) - 128);
    view.setUint32(state + STATE.first, firstAt, true);
    view.setUint32(state + STATE.degree, p.length, true);
    view.setUint32(state + STATE.componentStart, component[0], true);
    view.setUint32(state + STATE.componentEnd, component[1], true);
    view.setUint8(state + STATE.mixed, variance.some((each) => each !== variance[0]) ? 1 : 0);
    for (let j = 0, at = firstAt; j < p.length; j++, at += TRANSITION.bytes) {
      view.setUint32(at + TRANSITION.countAt, this.counts.byteOffset + 8 * (first + j), true);
      view.setUint32(at + TRANSITION.to, this.numbers[to[j]], true);
      view.setUint32(at + TRANSITION.from, state, true);
      view.setFloat64(at + TRANSITION.mean, mean[j], true);
      view.setFloat64(at + TRANSITION.deviation, Math.sqrt(variance[j]), true);
      view.setFloat64(at + TRANSITION.cumulative, cumulative[j], true);
      view.setFloat64(at + TRANSITION.chance, chances[j], true);
    }
  }
}
