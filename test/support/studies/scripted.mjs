// A study whose estimates are written in the sweep file: replication i gives entry i of `script`, which repeats.
const OUTCOMES = { undefined: 1, unstable: 3 };

export default {
  manifest: {
    name: "scripted",
    description: "Gives the estimates it is told to.",
    version: 1,
    theoryVersion: 1,
    parameters: {
      script: { type: "structure", description: "Numbers, or their names as text." },
      truth0: { type: "number", default: 0, description: "The truth." },
    },
    estimators: { echo: { description: "Reads the script.", version: 1, options: {} } },
    targets: ["value"],
    derived: [],
    columns: [],
  },
  resolve: ({ parameters }) => ({
    derived: {},
    targets: [{ name: "value", definition: "value" }],
    cells: [{ cell: parameters, variants: [0], status: "ok", seconds: 1e-7, bytes: 0 }],
  }),
  run({ cell: { script }, first, count }) {
    const entries = Array.from({ length: count }, (_, i) => script[(first + i) % script.length]);
    return {
      values: Float64Array.from(entries, (entry) => (entry === "unstable" ? 7 : Number(entry))),
      outcomes: Uint8Array.from(entries, (entry) => OUTCOMES[entry] ?? 0),
    };
  },
  theory: ({ cell }) => [{ truth: cell.truth0 }],
};
