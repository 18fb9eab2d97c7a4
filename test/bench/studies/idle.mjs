// A study that states a cost and spends none of it, so that a shard is all bookkeeping.

/** Doubles with no pattern in their bits, as real estimates have none: Postgres would compress a constant away. */
function noise(size, key) {
  const values = new Float64Array(size);
  for (let i = 0; i < size; i++) values[i] = Math.sqrt(key + i + 0.5) % 1;
  return values;
}

export default {
  manifest: {
    name: "idle",
    description: "Gives noise at once.",
    version: 1,
    theoryVersion: 1,
    parameters: {
      index: { type: "number", description: "Tells the cells apart." },
      seconds: { type: "number", description: "What a replication is said to cost." },
    },
    estimators: {
      noise: { description: "Noise.", version: 1, options: { copy: { type: "number", description: "Any number." } } },
    },
    targets: ["value"],
    derived: [],
    columns: [],
  },
  resolve: ({ parameters, variants }) => ({
    derived: {},
    targets: [{ name: "value", definition: "value" }],
    cells: [{ cell: parameters, variants: [...variants.keys()], status: "ok", seconds: parameters.seconds, bytes: 0 }],
  }),
  run({ variants, first, count }) {
    const values = new Float64Array(variants.length * count);
    const series = noise(count, first);
    for (const position of variants.keys()) values.set(series, position * count);
    return { values, outcomes: new Uint8Array(values.length) };
  },
  theory: ({ variants }) => variants.map(() => ({ truth: 0.5 })),
};
