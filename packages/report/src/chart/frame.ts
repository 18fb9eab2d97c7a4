// Lays the panels out, and makes one specification of them.
import type { TopLevelSpec } from "vega-lite";
import { captionOf, headingOf, lines } from "./caption.ts";
import type { Figure, Room } from "./figure.ts";
import { drawHeatMap } from "./heatmap.ts";
import { LABEL, levelsOf } from "./levels.ts";
import { drawLines } from "./line.ts";
import { CONFIG } from "./style.ts";

const PIXELS = { axis: 85, legend: 190, gap: 16, narrowestPanel: 220, character: 6.2 };
/** Below this, the legends go under the panels. */
const NARROW = 620;

function layOut(panels: number, available?: number): { columns: number; room: Room } {
  const usual = panels === 4 ? 2 : Math.min(panels, panels > 9 ? 4 : 3);
  const legend = available !== undefined && available < NARROW ? "bottom" : "right";
  if (available === undefined) {
    const [width, height] = usual === 1 ? [430, 290] : usual === 2 ? [310, 260] : [250, 230];
    return { columns: usual, room: { width, height, legend } };
  }
  const free = available - PIXELS.axis - (legend === "right" ? PIXELS.legend : 0) + PIXELS.gap;
  const columns = Math.max(1, Math.min(usual, Math.floor(free / (PIXELS.narrowestPanel + PIXELS.gap))));
  const width = Math.max(160, Math.min(720, Math.floor(free / columns) - PIXELS.gap));
  return { columns, room: { width, height: Math.round(Math.max(200, Math.min(360, width * 0.75))), legend } };
}

/** `omitted` says which rows are not in the figure. */
export function frame(figure: Figure, omitted: readonly string[], available?: number): TopLevelSpec {
  const { rows, channels } = figure;
  const panels = levelsOf(rows, channels.facet, false);
  const { columns, room } = layOut(panels.keys.length, available);
  const drawing = channels.y === undefined ? drawLines(figure, room) : drawHeatMap(figure, channels.y, room);

  const heading = headingOf(figure);
  const caption = captionOf(figure);
  const length = (room.width * columns + (room.legend === "right" ? PIXELS.legend : 50)) / PIXELS.character;
  const subtitle = [caption, ...omitted].filter(Boolean).flatMap((text) => lines(text, length));
  const common = {
    $schema: "https://vega.github.io/schema/vega-lite/v6.json",
    description: [heading, caption].filter(Boolean).join(". "),
    usermeta: { sweep: figure.sweep.id, notes: [...omitted, ...drawing.notes] },
    ...(heading !== "" && { title: { text: lines(heading, length * 0.75), subtitle } }),
    config: CONFIG,
  };
  const panel = { width: room.width, height: room.height, layer: drawing.layers };
  if (channels.facet.length === 0) return { ...common, ...panel, data: { values: [...drawing.values] } };

  const header = { title: null, labelExpr: LABEL, labelLimit: room.width };
  return {
    ...common,
    facet: { field: "panel", type: "ordinal", header },
    columns,
    spacing: PIXELS.gap,
    spec: panel,
    data: { values: drawing.values.map((value, i) => ({ ...value, panel: panels.of(rows[i]) })) },
  };
}
