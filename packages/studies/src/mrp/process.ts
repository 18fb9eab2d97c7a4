/**
 * A valid Markov reward process, without the states that cannot be reached. States are numbered from 0 so that each
 * strongly connected component is a range, and no transition leads to an earlier component. The end is state `size`.
 */
export interface Process {
  readonly size: number;
  readonly names: readonly string[];
  readonly indexOf: ReadonlyMap<string, number>;
  /** The chance of starting in each state. */
  readonly start: Float64Array;
  /** The states with a chance of starting, in the order that picks the default targets. */
  readonly startStates: readonly number[];
  /** The transitions from s are `first[s]` to `first[s + 1] - 1`. Two may lead to the same state. */
  readonly first: Int32Array;
  readonly to: Int32Array;
  /** Always above 0. */
  readonly p: Float64Array;
  /** Of each transition's reward. */
  readonly mean: Float64Array;
  readonly variance: Float64Array;
  /** Component c is the states `components[c]` to `components[c + 1] - 1`. */
  readonly components: Int32Array;
  /** No state can be visited twice. */
  readonly acyclic: boolean;
}

/** A target: J = Σ weights[i]·V(states[i]). The states are distinct, and no weight is 0. */
export interface Weighting {
  readonly states: readonly number[];
  readonly weights: readonly number[];
}
