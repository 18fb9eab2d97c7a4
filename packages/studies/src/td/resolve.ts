import type { Resolution, ResolvedCell, ResolveRequest, Target, Values, Variant } from "@hstar/study";
import { usesDataSet } from "./fields.ts";
import { intervalOf, type Layout, missingParameter, NOTES, statesOf, statusOf, trajectoriesOf } from "./layout.ts";

const VALUE_TARGET: readonly Target[] = [{ name: "value", definition: "value" }];

/** The cost of one replication of some variants. `transitions` is the size of its data set, if it has one. */
export type CostOf = (variants: readonly Variant[], transitions: number) => Pick<ResolvedCell, "seconds" | "bytes">;

const FREE = { seconds: 0, bytes: 0 };

/**
 * Places the variants in up to two cells: `system` with T, B and N for those that learn from a data set, and
 * `system` with h alone for the others, whose series then serve every T and B.
 */
export function resolveSampling(system: Values, request: ResolveRequest, costOf: CostOf): Resolution {
  const { parameters, variants, simulated } = request;
  const { T, B, h } = parameters as Partial<Record<"T" | "B" | "h", number>>;
  const N = statesOf(parameters);
  const interval = N === null ? (h as number) : intervalOf({ T: T as number, N });
  const cells: ResolvedCell[] = [];
  const part = (withData: boolean): number[] =>
    [...variants.keys()].filter((i) => usesDataSet(variants[i]) === withData);
  const cost = (positions: number[], transitions: number): ReturnType<CostOf> =>
    simulated
      ? costOf(
          positions.map((i) => variants[i]),
          transitions,
        )
      : FREE;

  let M: number | null = null;
  const withData = part(true);
  if (withData.length > 0) {
    if (T === undefined || B === undefined || N === null) {
      const name = T === undefined ? "T" : "B";
      throw missingParameter(
        name,
        `The estimator ${variants[withData[0]].estimator} learns from a data set, so it needs ${name}.`,
      );
    }
    const layout: Layout = { T, B, N };
    const cell = Object.assign({}, system, layout);
    const status = statusOf(layout, simulated);
    if (status === "ok") {
      M = trajectoriesOf(layout, simulated);
      cells.push({ cell, variants: withData, status, ...cost(withData, M * (N - 1)) });
    } else cells.push({ cell, variants: withData, status, note: NOTES[status], ...FREE });
  }
  const without = part(false);
  if (without.length > 0)
    cells.push({ cell: { ...system, h: h ?? interval }, variants: without, status: "ok", ...cost(without, 0) });
  return { derived: { h: interval, N, M }, targets: VALUE_TARGET, cells };
}

/** The sampling of either kind of cell. One without a data set has a single trajectory that never ends. */
export function samplingOf(cell: Values, simulated: boolean): Record<"h" | "N" | "M", number> {
  if (typeof cell.h === "number") return { h: cell.h, N: Infinity, M: 1 };
  const layout = cell as Layout;
  const status = statusOf(layout, simulated);
  if (status !== "ok") throw new Error(`This cell cannot be simulated. ${NOTES[status]}`);
  return { h: layout.T / layout.N, N: layout.N, M: trajectoriesOf(layout, simulated) };
}
