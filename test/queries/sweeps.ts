export const EXTREMES = [0.30000000000000004, 5e-324, -2.2250738585072014e-308, 1.7976931348623157e308, 0, -1];
export const NAMES = ["=1+1", "50%_a&b", "constructor", "'; --", "Zebra", "apple", "é", "Infinity"];

const SCRIPTS = [
  [1, 3, "undefined", "Infinity"],
  [1, 2],
  [2, 1],
  ["undefined"],
  EXTREMES,
  ["-Infinity", "NaN"],
  [5, "unstable"],
  [1, 2, 2, 1],
];

/** Its measures have ties, nulls, NaN and infinities. */
export function awkwardSweep(changes: object = {}) {
  return {
    name: "'; --",
    study: "scripted",
    replications: 12,
    grid: { script: { named: Object.fromEntries(NAMES.map((name, i) => [name, SCRIPTS[i]])) }, truth0: [0, 5e-324, 2] },
    estimators: ["echo"],
    optimize: { over: "truth0" },
    ...changes,
  };
}

/** Stable, so ties stay in grid order. */
export function sorted(rows, keys) {
  const lateness = (value) => (value === null ? 2 : Number.isNaN(value) ? 1 : 0);
  const by = (key) => (x, y) => {
    const [a, b] = [x, y].map((row) => row[key.replace("-", "")]);
    if (lateness(a) || lateness(b)) return lateness(a) - lateness(b);
    return (a < b ? -1 : a > b ? 1 : 0) * (key.startsWith("-") ? -1 : 1);
  };
  return keys.reduceRight((all, key) => all.toSorted(by(key)), rows);
}
