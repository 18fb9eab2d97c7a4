import { KeptPaths } from "./kept-paths.ts";

/**
 * Without cycles a λ-return involves only later states, so one pass from the last state to the first is exact. Each
 * trajectory is walked backwards, and waits in the queue of the state that it has come to.
 */
export class AcyclicLstd extends KeptPaths {
  private readonly lambda: number;
  private readonly values: Float64Array;
  /** The first trajectory in each state's queue, or −1. */
  private readonly queues: Int32Array;

  constructor(size: number, lambda: number) {
    super();
    this.lambda = lambda;
    this.values = new Float64Array(size);
    this.queues = new Int32Array(size);
  }

  solve(): Float64Array {
    const { states, rewards, starts, lambda, values, queues } = this;
    const trajectories = starts.length - 1;
    const behind = new Int32Array(trajectories);
    const steps = new Int32Array(trajectories);
    const returns = new Float64Array(trajectories);
    // The trajectories on the move, and the state that each comes to.
    const moving = new Int32Array(trajectories);
    const arrivals = new Int32Array(trajectories);
    for (let i = 0; i < trajectories; i++) {
      moving[i] = i;
      steps[i] = starts[i + 1];
    }

    queues.fill(-1);
    for (let s = values.length, count = trajectories, share = 0; s > 0; ) {
      // The paths are far apart in memory. Read in a loop of their own, many can be fetched at once.
      for (let at = 0; at < count; at++) {
        const i = moving[at];
        const step = --steps[i];
        arrivals[at] = step < starts[i] ? -1 : states[step];
        if (step >= starts[i]) returns[i] = rewards[step] + (share + lambda * returns[i]);
      }
      for (let at = 0; at < count; at++) {
        const state = arrivals[at];
        if (state < 0) continue;
        behind[moving[at]] = queues[state];
        queues[state] = moving[at];
      }

      s--;
      count = 0;
      let total = 0;
      for (let i = queues[s]; i >= 0; i = behind[i]) {
        total += returns[i];
        moving[count++] = i;
      }
      values[s] = count === 0 ? 0 : total / count;
      share = (1 - lambda) * values[s];
    }
    return values;
  }
}
