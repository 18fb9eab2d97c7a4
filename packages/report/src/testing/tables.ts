import { formatTable } from "../format-table.ts";

export const LAYOUT = {
  axes: ["B", "N"],
  estimators: ["lstd", "mean-path-td"],
  options: [],
  targets: ["value"],
  baseline: null,
  simulated: true,
  optimize: { over: "h", axis: "N", tune: [], by: "mse" },
};

export function row(changes = {}) {
  return {
    ...{ sweep: "abc", study: "lq", seed: 1, a: -8, gamma: 0.9, B: 4096, N: 32, h: 0.25 },
    ...{ estimator: "lstd", alpha: null, target: "value", status: "ok", note: null, replications: 2000 },
    ...{ undefined: 0, diverged: 0, unstable: 0, mse: 1.9034e-4, mseSe: 6.1e-6, theoryMse: 1.8871e-4 },
    ...changes,
  };
}

export function tableOf(rows) {
  const typeOf = (name) => (rows.some((each) => typeof each[name] === "string") ? "text" : "number");
  return { columns: Object.keys(rows[0]).map((name) => ({ name, type: typeOf(name) })), pages: [[], rows] };
}

export async function render(format, table, view = {}) {
  let text = "";
  for await (const chunk of formatTable(format, table, { table: "results", layout: LAYOUT, ...view })) text += chunk;
  return text;
}
