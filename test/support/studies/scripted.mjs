// A study whose estimates are written in the sweep file: replication i gives entry i of `script`, which repeats.
import { simpleStudy } from "./simple.mjs";

const OUTCOMES = { undefined: 1, unstable: 3 };

export default simpleStudy({
  name: "scripted",
  description: "Gives the estimates it is told to.",
  parameters: {
    script: { type: "structure", description: "Numbers, or their names as text." },
    truth0: { type: "number", default: 0, description: "The truth." },
  },
  estimator: ["echo", "Reads the script."],
  truth: ({ truth0 }) => truth0,
  run({ cell: { script }, first, count }) {
    const entries = Array.from({ length: count }, (_, i) => script[(first + i) % script.length]);
    return {
      values: Float64Array.from(entries, (entry) => (entry === "unstable" ? 7 : Number(entry))),
      outcomes: Uint8Array.from(entries, (entry) => OUTCOMES[entry] ?? 0),
    };
  },
});
