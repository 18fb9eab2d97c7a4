// Vega is most of the dashboard's bytes, so this file is loaded only when a chart is drawn.
import { svgOf } from "@hstar/report/chart";
import { parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";

const PNG_SCALE = 3;

/** Expressions are interpreted, since the content security policy forbids compiling them. */
export function viewOf(spec: TopLevelSpec, container?: HTMLElement): View {
  const runtime = parse(compile(spec).spec, undefined, { ast: true });
  return new View(runtime, { expr: expressionInterpreter, renderer: container ? "svg" : "none", container });
}

export async function imageOf(spec: TopLevelSpec, type: "svg" | "png"): Promise<Blob> {
  const view = viewOf(spec);
  if (type === "svg") return new Blob([await svgOf(view, spec)], { type: "image/svg+xml" });
  const canvas = await view.toCanvas(PNG_SCALE);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The chart is too large for a PNG.")))),
  );
}
