// The best bandwidth h for a kernel estimate of the standard normal density at a point x.
import { defineStudy, exp } from "hstar/study";

/** The density at x of a normal distribution with mean 0. */
const density = (x: number, variance = 1) => exp((-x * x) / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);

const options = { h: { type: "number", above: 0, description: "The bandwidth." } } as const;

export default defineStudy({
  name: "kde",
  description: "Kernel estimates of a normal density at one point.",
  parameters: {
    n: { type: "integer", min: 1, default: 100, description: "The size of the sample." },
    x: { type: "number", default: 0, description: "Where the density is estimated." },
  },
  simulate: ({ n }, random) => random.fillNormal(new Float64Array(n)),
  truth: ({ x }) => density(x),
  estimators: {
    gaussian: {
      description: "The Gaussian kernel, with standard deviation h.",
      options,
      estimate: (sample, { n, x, h }) => sample.reduce((sum, y) => sum + density(y - x, h * h), 0) / n,
      // The kernel and its square are both Gaussian, so their means are normal densities too.
      theory({ n, x, h }) {
        const mean = density(x, 1 + h * h);
        const meanSquare = density(x, 1 + (h * h) / 2) / (2 * h * Math.sqrt(Math.PI));
        return { bias: mean - density(x), variance: (meanSquare - mean * mean) / n, method: "exact" };
      },
    },
    box: {
      description: "The share of the sample within h of x, over the width 2h.",
      options,
      estimate(sample, { n, x, h }) {
        let inside = 0;
        for (const y of sample) if (Math.abs(y - x) < h) inside++;
        return inside / (2 * h * n);
      },
    },
  },
});
