import type { Json, Manifest, Values } from "@hstar/study";
import type { Spec } from "../file/schema.ts";
import { formatCount, type Limits, overLimit } from "../limits.ts";
import { invalid, unknownName } from "../refusals.ts";
import { isRecord, own } from "../values.ts";
import { expandTogether, type PendingAxis, pendingAxis } from "./axes.ts";
import { checkValue, isRequired, type Setting } from "./fields.ts";
import type { Axis, Design } from "./types.ts";

export type Grid = Pick<Design, "parameters" | "axes" | "dimensions" | "cellCount">;

export function designGrid(spec: Spec, manifest: Manifest, limits: Limits, notes: string[]): Grid {
  const pending = Object.entries(spec.grid ?? {}).map(([name, axis]) =>
    pendingAxis(parameterSetting(manifest, "grid", name), axis),
  );
  const parameters = fixedParameters(spec, manifest);
  const dimensions = dimensionsOf(pending, spec.zip ?? []);
  const counts = dimensions.map((positions) => Math.max(...positions.map((i) => pending[i].count)));
  countCells(counts, limits);

  const axes: Axis[] = [];
  for (const positions of dimensions) {
    const together = positions.map((i) => pending[i]);
    for (const [k, axis] of expandTogether(together, notes).entries()) axes[positions[k]] = axis;
  }
  const lengths = dimensions.map(([first]) => axes[first].values.length);
  return { parameters, axes, dimensions, cellCount: countCells(lengths, limits) };
}

function parameterSetting(manifest: Manifest, key: "grid" | "parameters", name: string): Setting {
  const path = [key, name];
  const field = own(manifest.parameters, name);
  if (field) return { name, field, path };
  const owner = Object.entries(manifest.estimators).find(([, { options }]) => Object.hasOwn(options, name));
  if (owner) {
    const remedy = `Give it under \`estimators\`, as in \`- ${owner[0]}: { ${name}: ... }\`; a list there gives one variant each.`;
    throw invalid(path, `${name} is an option of an estimator, not a parameter.`, remedy);
  }
  throw unknownName(path, name, `a parameter of ${manifest.name}`, Object.keys(manifest.parameters));
}

function fixedParameters(spec: Spec, manifest: Manifest): Values {
  const grid = spec.grid ?? {};
  const given = new Map<string, Json>();
  for (const [name, value] of Object.entries(spec.parameters ?? {})) {
    const setting = parameterSetting(manifest, "parameters", name);
    if (Object.hasOwn(grid, name)) {
      throw invalid(["grid", name], `${name} is both in \`parameters\` and in \`grid\`.`, "Keep one of the two.");
    }
    if (setting.field.type !== "structure" && (Array.isArray(value) || isRecord(value))) {
      const found = Array.isArray(value) ? "a list" : "a map";
      throw invalid(setting.path, `${name} takes one value here, not ${found}.`, "To vary it, move it to `grid`.");
    }
    given.set(name, checkValue(setting, value));
  }
  const parameters: Record<string, Json> = {};
  for (const [name, field] of Object.entries(manifest.parameters)) {
    if (Object.hasOwn(grid, name)) continue;
    const value = given.get(name) ?? field.default;
    if (value !== undefined) parameters[name] = value;
    else if (isRequired(field)) {
      const remedy = `Give it under \`parameters\` or \`grid\`. ${name}: ${field.description}`;
      throw invalid(["parameters", name], `${manifest.name} needs the parameter ${name}.`, remedy);
    }
  }
  return parameters;
}

/** A group of zipped axes stands where the first of them does in the grid. */
function dimensionsOf(axes: readonly PendingAxis[], zip: readonly (readonly string[])[]): number[][] {
  const names = axes.map(({ name }) => name);
  const zipped = new Set<number>();
  const groups = zip.map((group, g) => {
    const positions = group.map((name, k) => {
      const position = names.indexOf(name);
      if (position < 0) throw unknownName(["zip", g, k], name, "an axis of the grid", names);
      if (zipped.has(position)) {
        throw invalid(
          ["zip", g, k],
          `${name} is zipped twice.`,
          "Name each axis once; a group may hold more than two.",
        );
      }
      zipped.add(position);
      return position;
    });
    const first = axes[positions[0]];
    const other = positions.map((i) => axes[i]).find(({ length }) => length !== first.length);
    if (other) {
      const lengths = `${first.name} has ${formatCount(first.length)} and ${other.name} has ${formatCount(other.length)}`;
      const remedy = "Give them the same number of values, or take them out of `zip` to cross them.";
      throw invalid(["zip", g], `Zipped axes need equally many values, but ${lengths}.`, remedy);
    }
    return positions.sort((i, j) => i - j);
  });
  const single = names.map((_, i) => [i]).filter(([i]) => !zipped.has(i));
  return [...groups, ...single].sort(([i], [j]) => i - j);
}

function countCells(lengths: readonly number[], limits: Limits): number {
  const cells = lengths.reduce((product, length) => product * length, 1);
  if (cells <= limits.cells) return cells;
  throw overLimit("cells", limits, {
    found: `This grid has ${formatCount(cells)} cells`,
    remedy: "Use fewer values on an axis, pair axes with `zip`, or split the grid into several sweeps.",
    path: ["grid"],
  });
}

/** The position on each axis of the cell at `index`. */
export function positionsOf({ axes, dimensions }: Pick<Grid, "axes" | "dimensions">, index: number): number[] {
  const positions = new Array<number>(axes.length);
  let rest = index;
  for (let d = dimensions.length - 1; d >= 0; d--) {
    const { length } = axes[dimensions[d][0]].values;
    for (const axis of dimensions[d]) positions[axis] = rest % length;
    rest = Math.floor(rest / length);
  }
  return positions;
}
