import { estimateOf, UNDEFINED } from "../../td/outcome.ts";
import type { Estimator } from "./estimator.ts";

/** Below this a double has lost digits to underflow, and counts as zero. */
const LEAST_NORMAL = 2.2250738585072014e-308;

/** θ = −b/A, the fixed point of TD. It is unstable where A > 0: there no step size makes TD converge to it. */
export const lstd: Estimator = {
  estimate({ A, b }, { c }) {
    if (Math.abs(A) < LEAST_NORMAL) return UNDEFINED;
    return estimateOf(c * (-b / A), A < 0);
  },

  theory: {
    method: "asymptotic",
    leastN: 4,
    // The delta method about the limit −I1/I2, for large M.
    predict({ system: { c }, M }, moments) {
      const { I1, I2, residual, variance } = moments();
      const scale = c / I2;
      return { bias: -scale * residual, variance: variance(scale, (scale * -I1) / I2) / M };
    },
  },
};
