// The work of `lq` as a user would write it: Ornstein-Uhlenbeck paths, LSTD and Monte Carlo.
import { defineStudy, exp, expm1, log } from "hstar/study";

/** Kept between replications, which overwrite all of it. */
let buffer = new Float64Array(0);

export default defineStudy({
  name: "ou",
  parameters: {
    a: { type: "number", below: 0, default: -8 },
    sigma: { type: "number", above: 0, default: 1 },
    gamma: { type: "number", above: 0, below: 1, default: 0.9 },
    T: { type: "number", above: 0, default: 8 },
    B: { type: "integer", min: 2, default: 16384 },
    N: { type: "integer", min: 2, default: 256 },
  },
  unrunnable: ({ B, N }) => N > B && "One trajectory is longer than the budget.",

  /** Keeps the sums that both estimators need, with the feature x² + c and the reward −h·x². */
  simulate({ a, sigma, gamma, T, B, N }, random) {
    const h = T / N;
    const g = exp(h * log(gamma));
    const c = (-sigma * sigma) / log(gamma);
    const decay = exp(a * h);
    const scale = sigma * Math.sqrt(expm1(2 * a * h) / (2 * a));
    const trajectories = Math.floor(B / N);
    if (buffer.length !== trajectories * (N - 1)) buffer = new Float64Array(trajectories * (N - 1));
    const noise = random.fillNormal(buffer);
    let A = 0;
    let b = 0;
    let returns = 0;
    for (let k = 0; k < noise.length; ) {
      let x = 0;
      let square = 0;
      let discount = 1;
      for (const end = k + N - 1; k < end; k++) {
        x = decay * x + scale * noise[k];
        const next = x * x;
        const feature = square + c;
        A += feature * (g * (next + c) - feature);
        b += feature * square;
        discount *= g;
        returns += discount * next;
        square = next;
      }
    }
    return { c, A, b: -h * b, meanReturn: (-h * returns) / trajectories };
  },

  truth: ({ a, sigma, gamma }) => (-sigma * sigma) / log(gamma) / (2 * a + log(gamma)),
  estimators: {
    lstd: { estimate: ({ c, A, b }) => (-c * b) / A },
    "monte-carlo": { estimate: ({ meanReturn }) => meanReturn },
  },
});
