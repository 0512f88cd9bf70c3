// Fits a figure to its place: the theme's colours, the size of its type, and its grid of cells.
import { isRecord, mapValues, root } from "./dom.js";

const SIZES = new Set("size width ticklen standoff thickness xshift yshift ax ay arrowwidth xpad".split(" "));
const NARROW = 420;
/** @type {Lesson["look"]} */
let look;

/** @param {Lesson["look"]} given */
export const configure = (given) => (look = given);

/** @param {string} text */
export const colour = (text) =>
  root.dataset.theme === "dark" ? text.replace(/#[0-9a-f]{6}/g, (light) => look.dark[light] ?? light) : text;

/** @type {(value: Json, scale: number, key?: string, parent?: string) => Json} */
function restyle(value, scale, key = "", parent = "") {
  if (typeof value === "string") return colour(value);
  if (typeof value === "number") {
    // A bar's width is in the units of its axis.
    const pixels = parent === "margin" || (SIZES.has(key) && parent !== "data");
    return pixels ? value * scale : value;
  }
  if (Array.isArray(value)) return ArrayBuffer.isView(value[0]) ? value : value.map((v) => restyle(v, scale, key, parent));
  return isRecord(value) ? mapValues(value, (v, name) => restyle(v, scale, name, key)) : value;
}

/**
 * On a phone, a grid that may stack becomes a single column.
 * @param {Figure} figure
 * @param {number} width
 * @param {number} scale
 * @returns {{rows: number[], columns: number[], gap: number[], minRow: number, places: Record<string, number[]>}}
 */
function gridFor({ layout: { meta } }, width, scale) {
  if (!meta.stack || width >= NARROW) return meta;
  const order = Object.entries(meta.places).sort(([, a], [, b]) => a[0] - b[0] || a[1] - b[1]);
  return {
    rows: order.map(() => 1),
    columns: [1],
    gap: [0, Math.max(meta.gap[1], 64)],
    minRow: Math.max(meta.minRow, 105 / scale),
    places: Object.fromEntries(order.map(([name], row) => [name, [row, 0, 1, 1]])),
  };
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @type {(figure: Figure, width: number, scale: number) => number} */
export function leastHeight(figure, width, scale) {
  const { rows, gap, minRow } = gridFor(figure, width, scale);
  const between = gap[1] * (rows.length - 1) + figure.layout.margin.t + figure.layout.margin.b;
  return minRow ? (sum(rows) * minRow + between) * scale : 0;
}

/** @type {(sizes: number[], first: number, count: number, gap: number, pixels: number) => number[]} */
function domain(sizes, first, count, gap, pixels) {
  const between = Math.min(gap / Math.max(pixels, 1), 0.7 / Math.max(sizes.length - 1, 1));
  const unit = (1 - between * (sizes.length - 1)) / sum(sizes);
  const start = sum(sizes.slice(0, first)) * unit + first * between;
  const length = sum(sizes.slice(first, first + count)) * unit + (count - 1) * between;
  return [start, Math.min(start + length, 1)];
}

/** @type {(figure: Figure, width: number, height: number, scale: number) => Figure} */
export function fit(figure, width, height, scale) {
  const unfitted = { data: figure.data, layout: { ...figure.layout, meta: null, template: look.template } };
  const { data, layout } = restyle(unfitted, scale);
  const { rows, columns, gap, places } = gridFor(figure, width, scale);
  const { meta } = figure.layout;
  // Labels that stood in the gap between two columns need that room at the edge.
  if (columns.length < meta.columns.length) layout.margin.r = Math.max(layout.margin.r, meta.gap[0] - 44);
  const { t, r, b, l } = layout.margin;
  for (const [name, [row, column, tall, wide]] of Object.entries(places)) {
    const [top, bottom] = domain(rows, row, tall, gap[1] * scale, height - t - b);
    layout[`xaxis${name}`].domain = domain(columns, column, wide, gap[0] * scale, width - l - r);
    layout[`yaxis${name}`].domain = [1 - bottom, 1 - top];
  }
  if (layout.scene) stepBack(layout.scene, width / height);
  // Plotly draws the ticks of a scene at the square of their size.
  for (const { tickfont } of Object.values(layout.template.layout.scene)) tickfont.size /= Math.sqrt(scale);
  return { data, layout: { ...layout, width, height } };
}

/**
 * A scene fills its box's height, so in a narrow box it has to be smaller. Its labels do not shrink.
 * @type {(scene: Json, aspect: number) => void}
 */
function stepBack(scene, aspect) {
  const shrink = Math.min(1, Math.max(aspect / 2, (aspect - 0.4) / 1.35));
  scene.aspectratio = mapValues(scene.aspectratio, (side) => side * shrink);
}
