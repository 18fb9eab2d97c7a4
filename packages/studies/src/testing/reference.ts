import { expect } from "vitest";

/** The cases of a group of reference values, each with the group's common inputs and its tolerance. */
export function casesOf(group) {
  return group.cases.map(({ inputs, expected }) => ({
    inputs: { ...group.common, ...inputs },
    expected,
    relTol: group.relTol,
  }));
}

/** Every expected entry must match: numbers within relTol, and arrays within relTol of their largest entry. */
export function expectClose(got, expected, relTol) {
  for (const [name, value] of Object.entries(expected)) {
    if (typeof value !== "number" && !Array.isArray(value)) {
      expect(got[name], name).toEqual(value);
      continue;
    }
    const wanted = [value].flat(Infinity);
    const found = [got[name]].flat(Infinity);
    const tolerance = relTol * Math.max(...wanted.map(Math.abs));
    expect(
      found.map((x) => typeof x),
      name,
    ).toEqual(wanted.map(() => "number"));
    for (const [i, x] of wanted.entries()) {
      expect(Math.abs(found[i] - x), `${name}: ${found[i]} for ${x}`).toBeLessThanOrEqual(tolerance);
    }
  }
}

/** A sample's mean, or its median if that is what is expected, must lie within four combined standard errors. */
export function expectSampleAgrees(sample, expected) {
  const { centre, se } = "median" in expected ? medianOf(sample) : meanOf(sample);
  const wanted = expected.median ?? expected.mean;
  expect(Math.abs(centre - wanted), `${centre} for ${wanted}`).toBeLessThan(4 * Math.hypot(se, expected.se));
}

function meanOf(sample) {
  const n = sample.length;
  const centre = sample.reduce((sum, x) => sum + x, 0) / n;
  return { centre, se: Math.sqrt(sample.reduce((sum, x) => sum + (x - centre) ** 2, 0) / (n - 1) / n) };
}

function medianOf(sample) {
  const sorted = Float64Array.from(sample).sort();
  const quantile = (p) => sorted[Math.round(p * (sorted.length - 1))];
  const reach = 0.5 / Math.sqrt(sorted.length);
  return { centre: quantile(0.5), se: (quantile(0.5 + reach) - quantile(0.5 - reach)) / 2 };
}
