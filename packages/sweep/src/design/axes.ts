import { canonicalJson } from "@hstar/numerics";
import type { Json, Path, Scalar } from "@hstar/study";
import type { AxisSpec } from "../file/schema.ts";
import { formatCount } from "../limits.ts";
import { invalid, show, showPath } from "../refusals.ts";
import { checkLabel, checkValue, type Setting } from "./fields.ts";
import { sha256 } from "./keys.ts";
import { rangeOf } from "./ranges.ts";
import type { Axis } from "./types.ts";

/** An axis that can be counted against the limits before it is expanded. */
export interface PendingAxis extends Setting {
  /** Duplicates included. */
  readonly length: number;
  /** A list's distinct values; all of a range's. */
  readonly count: number;
  expand(notes: string[]): Axis;
}

const LONGEST_JSON_LABEL = 1000;

/** Equal for equal values, however they were spelt. */
export function valueKey(value: Json): number | string {
  return typeof value === "number" ? value : canonicalJson(value);
}

export function pendingAxis(setting: Setting, spec: AxisSpec): PendingAxis {
  const { name, path } = setting;
  if (Array.isArray(spec)) {
    const values = spec.map((value, i) => checkValue({ ...setting, path: [...path, i] }, value));
    return listed(setting, axisOf(setting, "list", values));
  }
  if (spec.named !== undefined) {
    const other = Object.keys(spec).find((key) => key !== "named");
    if (other) throw invalid([...path, other], `\`named\` does not go with \`${other}\`.`, "Keep one of the two.");
    const entries = Object.entries(spec.named);
    const pathOf = (label: string): Path => [...path, "named", label];
    const labels = entries.map(([label]) => checkLabel(label, pathOf(label)));
    const values = entries.map(([label, value]) => checkValue({ ...setting, path: pathOf(label) }, value));
    return listed(setting, { name, form: "named", values, labels, origins: values.map((_, i) => i) });
  }
  const range = rangeOf(spec, setting);
  const expand = (notes: string[]): Axis => {
    const values = Array.from({ length: range.count }, (_, i) => checkValue(setting, range.at(i)));
    if (range.stopsShort) notes.push(`${showPath(path)} ends at ${values.at(-1)}, as its step passes over \`to\`.`);
    return axisOf(setting, "range", values);
  };
  return { ...setting, length: range.count, count: range.count, expand };
}

/** One fixed value, as an axis. */
export function singleValue(setting: Setting, value: Json): PendingAxis {
  return listed(setting, axisOf(setting, "list", [value]));
}

function listed(setting: Setting, axis: Axis): PendingAxis {
  const { length } = axis.values;
  if (length === 0) throw invalid(setting.path, `${setting.name} has no values.`, "Give it at least one.");
  return { ...setting, length, count: new Set(axis.values.map(valueKey)).size, expand: () => axis };
}

function axisOf({ name, field }: Setting, form: Axis["form"], values: readonly Json[]): Axis {
  const isScalar = field.type !== "structure" || values.every((value) => value === null || typeof value === "number");
  const labels = isScalar ? (values as readonly Scalar[]) : values.map(jsonLabel);
  return { name, form, values, labels, origins: values.map((_, i) => i) };
}

/** Every row repeats its labels, so a long one is cut, and kept distinct by a hash. */
function jsonLabel(value: Json): Scalar {
  if (value === null) return null;
  const text = canonicalJson(value);
  if (text.length <= LONGEST_JSON_LABEL) return text;
  return `${text.slice(0, 60).replace(/\p{Cs}$/u, "")}... ${sha256(text).slice(0, 12)}`;
}

/** Expands axes of one length that vary together, and drops each position whose values all repeat an earlier one's. */
export function expandTogether(pending: readonly PendingAxis[], notes: string[]): Axis[] {
  const axes = pending.map((axis) => axis.expand(notes));
  const seen = new Set<number | string>();
  const kept: number[] = [];
  const dropped: number[] = [];
  for (let i = 0; i < pending[0].length; i++) {
    const key = valueKey(axes.length === 1 ? axes[0].values[i] : axes.map(({ values }) => values[i]));
    (seen.has(key) ? dropped : kept).push(i);
    seen.add(key);
  }
  if (dropped.length === 0) return axes;
  const where = pending.map(({ path }) => showPath(path)).join(" with ");
  const shown = dropped.slice(0, 3).map((i) => axes.map(({ labels }) => show(labels[i])).join(" with "));
  const duplicates = `${formatCount(dropped.length)} duplicate${dropped.length === 1 ? "" : "s"}`;
  notes.push(
    `Dropped ${duplicates} from ${where}: ${[...new Set(shown)].join(", ")}${dropped.length > 3 ? ", ..." : "."}`,
  );
  return axes.map((axis) => ({
    ...axis,
    values: kept.map((i) => axis.values[i]),
    labels: kept.map((i) => axis.labels[i]),
    origins: kept,
  }));
}

export function isNumeric(labels: readonly Scalar[]): boolean {
  return labels.every((label) => typeof label === "number");
}
