import type { Layout, Sweep, TableName } from "@hstar/client";

export type ChartKind = "line" | "heatmap";

/** The flags of `hstar plot`, and the keys of a file's `chart`. */
export interface ChartFlags {
  readonly table?: TableName;
  readonly where?: readonly string[];
  readonly x?: string;
  readonly y?: string;
  readonly color?: string;
  readonly facet?: string;
  readonly kind?: ChartKind;
  readonly title?: string;
}

/** A channel that is left out is filled when the rows show what varies. */
export interface ChartChoice extends ChartFlags {
  readonly table: TableName;
  readonly where: readonly string[];
  readonly kind: ChartKind;
  /** What is shown: `y` on a line chart, and `color` on a heat map. */
  readonly measure: string;
}

function fileChart({ spec }: Sweep): ChartFlags {
  const { where = [], ...rest } = (spec.chart ?? {}) as Omit<ChartFlags, "where"> & { where?: string | string[] };
  return { ...rest, where: [where].flat() };
}

function usualTable({ layout, state }: Sweep): TableName {
  return layout.optimize?.tune.length && state.startsWith("completed") ? "profile" : "results";
}

function usualMeasure({ simulated, optimize }: Layout, table: TableName): string {
  if (table === "replications") return "estimate";
  if (table === "optimum" && optimize) return optimize.over;
  return simulated ? (optimize?.by ?? "mse") : "theoryMse";
}

/** Flags over the file's `chart` over defaults. */
export function chooseChart(sweep: Sweep, flags: ChartFlags): ChartChoice {
  const given: ChartFlags = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const chosen = { ...fileChart(sweep), ...given };
  const { table = usualTable(sweep), kind = "line", where = [] } = chosen;
  const measure = (kind === "line" ? chosen.y : chosen.color) ?? usualMeasure(sweep.layout, table);
  return { ...chosen, table, kind, where, measure };
}
