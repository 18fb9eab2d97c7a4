// Frozen with the dumps: a study is known by a hash of its code, so any edit here would orphan its stored sweeps.
import { defineStudy } from "hstar/study";

export default defineStudy({
  name: "shrink",
  parameters: { n: { type: "integer", min: 1 } },
  simulate: ({ n }, random) => random.fillNormal(new Float64Array(n)).map((z) => 0.5 + z),
  truth: () => 0.5,
  estimators: {
    shrunk: {
      options: { weight: { type: "number" } },
      estimate: (sample, { n, weight }) => (weight * sample.reduce((sum, x) => sum + x)) / n,
    },
  },
});
