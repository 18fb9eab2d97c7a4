import { estimateOf } from "../../td/outcome.ts";
import { returnMoments } from "../return-moments.ts";
import type { Estimator } from "./estimator.ts";

export const monteCarlo: Estimator = {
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
