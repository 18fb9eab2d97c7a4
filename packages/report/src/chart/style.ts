import type { Config } from "vega-lite";

/** Okabe and Ito's colours, which readers with any common colour blindness can tell apart; the palest come last. */
export const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"];
export const SHAPES = [
  "circle",
  "square",
  "triangle-up",
  "diamond",
  "triangle-down",
  "cross",
  "triangle-right",
  "triangle-left",
];
export const MOST_SHADES = 20;
export const MOST_PANELS = 24;
export const INK = "#222222";
export const DASHES = [5, 3];
export const PADDING = 10;

/** Arimo is shipped for PNG files. The other two have the same widths, so an SVG keeps its layout without it. */
export const FONT = "Arimo";

const guide = {
  labelFontSize: 12,
  titleFontSize: 13,
  titleFontWeight: "normal",
  labelColor: INK,
  titleColor: INK,
} as const;

/** Legends under a chart go one below another. Vega-Lite passes this on to Vega, but its types forbid it. */
const stacked: object = { layout: { bottom: { direction: "vertical" } } };

export const CONFIG: Config = {
  font: `${FONT}, Arial, Helvetica, sans-serif`,
  background: "white",
  padding: PADDING,
  // Vega-Lite would otherwise paste titles into the expressions that describe each mark.
  aria: false,
  view: { stroke: null },
  axis: {
    ...guide,
    domainColor: "#888888",
    tickColor: "#888888",
    gridColor: "#ececec",
    titlePadding: 8,
    labelLimit: 0,
    maxExtent: 2000,
  },
  legend: { ...guide, labelLimit: 0, titleLimit: 0, rowPadding: 3, ...stacked },
  header: { labelFontSize: 13, labelColor: INK, labelPadding: 5 },
  title: {
    anchor: "start",
    color: INK,
    fontSize: 15,
    offset: 12,
    subtitleColor: "#555555",
    subtitleFontSize: 12,
    subtitleLineHeight: 16,
    subtitlePadding: 6,
  },
};
