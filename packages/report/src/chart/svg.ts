// A view as an SVG file. Vega lays it out in the fonts at hand, and its reader may have others.
import type { Bounds, View } from "vega";
import type { TopLevelSpec } from "vega-lite";
import { PADDING } from "./style.ts";

/** How much longer text can be than in Arial: DejaVu Sans and Verdana are the widest of the usual stand-ins. */
const WIDEST_FONT = 1.25;

interface Mark {
  readonly marktype: string;
  readonly bounds: Bounds;
  readonly items: readonly { x?: number; y?: number; bounds: Bounds; items: readonly Mark[] }[];
}

/** The corners that each text would reach in the widest font, growing away from its anchor. */
function textCorners({ marktype, items }: Mark, left: number, top: number): [number, number][] {
  return items.flatMap(({ x = 0, y = 0, bounds, items: marks }): [number, number][] => {
    if (marktype === "group") return marks.flatMap((mark) => textCorners(mark, left + x, top + y));
    if (marktype !== "text" || bounds.empty()) return [];
    return [
      [left + x + (bounds.x1 - x) * WIDEST_FONT, top + y + (bounds.y1 - y) * WIDEST_FONT],
      [left + x + (bounds.x2 - x) * WIDEST_FONT, top + y + (bounds.y2 - y) * WIDEST_FONT],
    ];
  });
}

function leaveRoomForText(view: View): void {
  const { root } = view.scenegraph() as unknown as { root: Mark };
  const corners = textCorners(root, 0, 0);
  const room = (overrun: (corner: [number, number]) => number): number =>
    corners.reduce((most, corner) => Math.max(most, Math.ceil(overrun(corner))), PADDING);
  view.padding({
    left: room(([x]) => root.bounds.x1 - x),
    right: room(([x]) => x - root.bounds.x2),
    top: room(([, y]) => root.bounds.y1 - y),
    bottom: room(([, y]) => y - root.bounds.y2),
  });
}

/** Cuts coordinates to hundredths of a pixel. Text cannot match, as its `<` is escaped. */
function rounded(svg: string): string {
  const cut = (attribute: string): string => attribute.replace(/(\.\d\d)\d+/g, "$1");
  return svg.replace(/<[^>]+>/g, (tag) => tag.replace(/ (d|transform)="[^"]*"/g, cut));
}

export async function svgOf(view: View, { description = "" }: TopLevelSpec): Promise<string> {
  leaveRoomForText(await view.runAsync());
  const title = description.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return rounded(await view.toSVG()).replace(">", () => `><title>${title}</title>`);
}
