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
    const retreat = (i: number, step: number, later: number): void => {
      if (step < starts[i]) return;
      steps[i] = step;
      returns[i] = rewards[step] + later;
      behind[i] = queues[states[step]];
      queues[states[step]] = i;
    };

    queues.fill(-1);
    for (let i = 0; i < trajectories; i++) retreat(i, starts[i + 1] - 1, 0);
    for (let s = values.length - 1; s >= 0; s--) {
      let total = 0;
      let visits = 0;
      for (let i = queues[s]; i >= 0; i = behind[i]) {
        total += returns[i];
        visits++;
      }
      values[s] = visits === 0 ? 0 : total / visits;
      for (let i = queues[s]; i >= 0; ) {
        const next = behind[i];
        retreat(i, steps[i] - 1, (1 - lambda) * values[s] + lambda * returns[i]);
        i = next;
      }
    }
    return values;
  }
}
