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
 * The grid as figures/arrangement.py states it. On a phone, one that may stack is a single column.
 * @type {(figure: Figure, width: number) => Arrangement}
 */
const gridFor = ({ layout: { meta } }, width) => (width < NARROW && meta.stacked) || meta.grid;

/** @type {(figure: Figure, width: number, scale: number) => number} */
export const leastHeight = (figure, width, scale) => gridFor(figure, width).least * scale;

/** @type {(layout: Json, side: Side, pixels: number, scale: number) => void} */
function placeAxes(layout, side, pixels, scale) {
  const gap = Math.min((side.gap * scale) / Math.max(pixels, 1), side.most);
  for (const [name, ends] of Object.entries(side.axes)) layout[name].domain = ends.map(([share, gaps]) => share + gaps * gap);
}

/** @type {(figure: Figure, width: number, height: number, scale: number) => Figure} */
export function fit(figure, width, height, scale) {
  const unfitted = { data: figure.data, layout: { ...figure.layout, meta: null, template: look.template } };
  const { data, layout } = restyle(unfitted, scale);
  const { x, y, right } = gridFor(figure, width);
  layout.margin.r = right * scale;
  const { t, r, b, l } = layout.margin;
  placeAxes(layout, x, width - l - r, scale);
  placeAxes(layout, y, height - t - b, scale);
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
