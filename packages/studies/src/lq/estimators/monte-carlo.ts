import { returnMoments } from "../return-moments.ts";
import { type Estimator, estimateOf } from "./estimator.ts";

export const monteCarlo: Estimator = {
  manifest: {
    description: "The mean discounted return of the trajectories, which ignores time beyond T.",
    version: 1,
    options: {},
  },
  learnsTheta: false,
  seconds: 2e-8,

  estimate({ meanReturn }) {
    return estimateOf(meanReturn, true);
  },

  theory: {
    method: "exact",
    leastN: 4,
    predict(design) {
      const { mean, variance } = returnMoments(design);
      return { bias: mean - design.system.V, variance: variance / design.M };
    },
  },
};
