import { exp, normalCdf } from "@hstar/numerics";
import { at, symmetricEigen, tabulate } from "@hstar/numerics/matrix";
import type { Covariance } from "../theory/covariance.ts";

export interface MarkovCheck {
  readonly statistic: number;
  readonly df: number;
  readonly pValue: number;
}

/** An eigenvalue under the first times the trace of Monte Carlo's covariance, or under the second, counts as 0. */
const [RELATIVE_ZERO, ZERO] = [1e-9, 1e-20];

/** P(χ² > x), by Q(k + 2) = Q(k) + (x/2)^(k/2)·e^(−x/2)/Γ(k/2 + 1), from Q(0) = 0 or Q(1) = 2Φ(−√x). */
export function chiSquaredTail(x: number, df: number): number {
  const odd = df % 2;
  let tail = odd ? 2 * normalCdf(-Math.sqrt(x)) : 0;
  let term = exp(-x / 2) * (odd ? Math.sqrt((2 * x) / Math.PI) : 1);
  for (let k = odd; k < df; k += 2) {
    tail += term;
    term *= x / (k + 2);
  }
  return Math.min(1, tail);
}

/**
 * In a Markov process the gaps G = MC − TD have mean 0 and covariance S = S_MC − S_TD, so G′·S⁺·G is chi-squared with
 * the rank of S. Both covariances must be the fitted process's, or S could be negative. Null if there is nothing to test.
 * Hausman (1978), Econometrica 46, 1251.
 */
export function markovCheck(gaps: readonly number[], mc: Covariance, td: Covariance): MarkovCheck | null {
  const { values, vectors } = symmetricEigen(tabulate(gaps.length, gaps.length, (i, j) => mc[i][j] - td[i][j]));
  const least = Math.max(ZERO, RELATIVE_ZERO * mc.reduce((sum, row, i) => sum + row[i], 0));
  let [statistic, df] = [0, 0];
  for (const [k, value] of values.entries()) {
    if (!(value > least)) continue;
    const along = gaps.reduce((sum, gap, i) => sum + gap * at(vectors, i, k), 0);
    statistic += (along * along) / value;
    df++;
  }
  return df === 0 ? null : { statistic, df, pValue: chiSquaredTail(statistic, df) };
}
