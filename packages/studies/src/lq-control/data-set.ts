import type { Random } from "@hstar/numerics";
import { addCrossProducts, block, type Matrix, solve, zeros } from "@hstar/numerics/matrix";
import { svecSize, writeSvecOuter } from "../linear-system/svec.ts";
import type { Sampled } from "./sampled.ts";

/** Transitions are drawn and summed this many at a time. */
export const BLOCK = 128;

export type Layout = Readonly<Record<"episodes" | "episodeLength", number>>;

/** The lengths of ψ = (svec(z·z′), 1) and of χ = svec(x·x′). */
export function featureCounts(d: number, m: number): { p: number; q: number } {
  return { p: svecSize(d + m) + 1, q: svecSize(d) };
}

/** Counting finds these singular systems surely, where rounding could hide them. An episode starts with x = 0. */
function isUnderdetermined(d: number, m: number, { episodes, episodeLength }: Layout): boolean {
  const { p } = featureCounts(d, m);
  return episodes * (episodeLength - 1) + Math.min(episodes, svecSize(m) + 1) < p;
}

/**
 * Simulates a data set and reduces it to all that LSPI needs: the least-squares fit C of χ(next x) ≈ C′·ψ(x, u), or
 * null if that is singular. Each transition draws its m inputs, then the d normals of its noise.
 */
export function dataSetFitter(sampled: Sampled, layout: Layout): (random: Pick<Random, "fillNormal">) => Matrix | null {
  const { d, m, factor } = sampled;
  if (!factor || isUnderdetermined(d, m, layout)) return () => null;
  const { episodes, episodeLength } = layout;
  const { p, q } = featureCounts(d, m);
  const n = d + m;
  const [step, noise] = [sampled.step.data, factor.data];
  const [z, next, draws] = [n, d, BLOCK * n].map((length) => new Float64Array(length));
  const samples = zeros(BLOCK, p + q);
  const sums = zeros(p, p + q);
  for (let row = 0; row < BLOCK; row++) samples.data[row * (p + q) + p - 1] = 1;

  function simulate(first: number, count: number): void {
    const out = samples.data;
    for (let row = 0, age = first % episodeLength; row < count; row++) {
      for (let i = 0; i < d; i++) z[i] = age === 0 ? 0 : next[i];
      for (let i = 0; i < m; i++) z[d + i] = draws[row * n + i];
      for (let i = 0; i < d; i++) {
        let x = 0;
        for (let j = 0; j < n; j++) x += step[i * n + j] * z[j];
        for (let j = 0; j <= i; j++) x += noise[i * d + j] * draws[row * n + m + j];
        next[i] = x;
      }
      writeSvecOuter(z, out, row * (p + q));
      writeSvecOuter(next, out, row * (p + q) + p);
      if (++age === episodeLength) age = 0;
    }
  }

  return (random) => {
    sums.data.fill(0);
    const transitions = episodes * episodeLength;
    for (let first = 0; first < transitions; first += BLOCK) {
      const count = Math.min(BLOCK, transitions - first);
      random.fillNormal(count === BLOCK ? draws : draws.subarray(0, count * n));
      simulate(first, count);
      addCrossProducts(sums, samples, count, 0);
    }
    return solve(block(sums, 0, 0, p, p), block(sums, 0, p, p, q));
  };
}
