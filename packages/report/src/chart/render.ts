// A specification as SVG or PNG. Node only, and slow to load.
import { readFile } from "node:fs/promises";
import { initWasm, Resvg, type ResvgRenderOptions } from "@resvg/resvg-wasm";
import * as vega from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { FONT } from "./style.ts";
import { svgOf } from "./svg.ts";

/** Pixels of a PNG for each of the chart's: at least 300 to the inch across a page. */
const PNG_ZOOM = 3;

interface RenderFiles {
  /** resvg's WebAssembly. */
  readonly rasteriser: string | URL;
  readonly fonts: readonly (string | URL)[];
}

export interface Renderer {
  svg(spec: TopLevelSpec): Promise<string>;
  png(svg: string): Uint8Array;
}

interface TextItem {
  readonly fontSize?: number;
  readonly fontWeight?: string | number;
}

/** Vega documents this hook, but leaves it out of its types. */
const { textMetrics } = vega as unknown as { textMetrics: { width(item: TextItem, text: unknown): number } };

function using<T>(svg: string, options: ResvgRenderOptions, read: (image: InstanceType<typeof Resvg>) => T): T {
  const image = new Resvg(svg, options);
  try {
    return read(image);
  } finally {
    image.free();
  }
}

/** Without a canvas Vega guesses the widths of text, too high by half, and so thins out and cuts labels that fit. */
function measureTextWith(options: ResvgRenderOptions): void {
  const advances = new Map<string, number>();
  const advance = (character: string, weight: string): number => {
    const key = weight + character;
    if (!advances.has(key)) {
      const ink = (text: string): number => {
        const svg = `<svg xmlns="http://www.w3.org/2000/svg"><text font-size="100" font-weight="${weight}">|${text}|</text></svg>`;
        return using(svg, options, (image) => image.getBBox()?.width ?? 0) / 100;
      };
      // A character that the font lacks is drawn by an SVG's viewer, most often an em wide.
      advances.set(key, /[\0-\u24ff]/.test(character) ? ink(`&#${character.codePointAt(0)};`) - ink("") : 1);
    }
    return advances.get(key) ?? 0;
  };
  textMetrics.width = ({ fontSize = 11, fontWeight }, text) => {
    const weight = fontWeight === "bold" ? "bold" : "normal";
    return [...String(text ?? "")].reduce((width, character) => width + advance(character, weight) * fontSize, 0);
  };
}

/** Call it once in a process. */
export async function createRenderer(files: RenderFiles): Promise<Renderer> {
  await initWasm(await readFile(files.rasteriser));
  const fontBuffers = await Promise.all(files.fonts.map((file) => readFile(file)));
  const font = { fontBuffers, defaultFontFamily: FONT };
  measureTextWith({ font });
  return {
    async svg(spec) {
      const view = new vega.View(vega.parse(compile(spec).spec), { renderer: "none" });
      try {
        return await svgOf(view, spec);
      } finally {
        view.finalize();
      }
    },
    png: (svg) => using(svg, { font, fitTo: { mode: "zoom", value: PNG_ZOOM } }, (image) => image.render().asPng()),
  };
}
