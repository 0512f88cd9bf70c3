// One plotly figure in one element.
import { mapValues, pick } from "./dom.js";
import { at } from "./frames.js";
import * as Internals from "./internals.js";
import { touch } from "./screen.js";

// Plotly takes one tap for a double click, and would rescale the figure under the finger.
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };

/** @type {WeakMap<HTMLElement, {figure: Figure, exact: boolean, library: Json}>} The figure on screen, and whether plotly drew it. */
const shown = new WeakMap();

/**
 * `figure` on the vertical scales of `before`. While a slider is dragged, the eye follows a
 * curve better on axes that hold still, and they need no redraw.
 * @type {(before: Figure, figure: Figure) => Figure}
 */
function onScalesOf(before, figure) {
  /** @type {(now: Json, then: Json, keys: string[]) => Json} */
  const keep = (now, then, keys) => ({ ...now, ...pick(then, keys.filter((key) => key in now && key in then)) });
  const layout = mapValues(figure.layout, (value, name) => {
    const then = before.layout[name];
    if (then && name.startsWith("yaxis")) return keep(value, then, ["range", "tickvals"]);
    return then && name === "scene" ? keep(value, then, ["zaxis"]) : value;
  });
  return { data: figure.data.map((trace, i) => keep(trace, before.data[i] ?? {}, ["cmin", "cmax"])), layout };
}

/** @param {Figure} figure */
const axesOf = ({ layout }) => String(Object.keys(layout).filter((name) => /^(xaxis|scene)/.test(name)));

/**
 * `exact` insists on plotly's own drawing; `dragging` lets the scales wait. A new scene is seen from `camera`.
 * @type {(plot: HTMLElement, figure: Figure, how: {exact?: boolean, dragging?: boolean, camera?: Json}) => void}
 */
export function show(plot, figure, { exact, dragging, camera }) {
  const last = shown.get(plot);
  // The whole of plotly cannot take over what its smaller bundle drew, and neither adds axes cleanly.
  if (last && (last.library !== Plotly || axesOf(last.figure) !== axesOf(figure))) clear(plot);
  const before = shown.get(plot);
  if (before?.exact && Internals.same(before.figure, figure)) return;
  const sketch = before && dragging ? onScalesOf(before.figure, figure) : figure;
  if (before && !exact && Internals.touchUp(plot, before.figure, sketch)) {
    shown.set(plot, { figure: sketch, exact: false, library: Plotly });
    return;
  }
  // Plotly writes into what it is given, and the next comparison needs the original.
  const { data, layout } = at(figure, 0);
  if (layout.scene) layout.scene.camera = Internals.camera(plot) ?? camera ?? layout.scene.camera;
  // On a touch screen a swipe scrolls the page; a click on a clickable figure is not a zoom.
  const zooms = !touch.matches && !plot.closest(".clickable");
  if (!layout.scene) Object.assign(layout, { dragmode: zooms && "zoom", uirevision: "kept" });
  // A touch-up changed `plot.data` behind plotly's back.
  layout.datarevision = performance.now();
  shown.set(plot, { figure, exact: true, library: Plotly });
  Plotly.react(plot, data, layout, CONFIG).then(() => Internals.ignoreContextLoss(plot));
}

/** @param {HTMLElement} plot */
export const isDrawn = (plot) => shown.has(plot);

/**
 * Whether the visitor has zoomed in on it.
 * @param {Json} plot
 */
export function isZoomed(plot) {
  const axes = Object.entries(shown.get(plot)?.figure.layout ?? {}).filter(([, axis]) => axis?.range);
  return axes.some(([name, { range }]) => !Internals.same([...range], [...plot.layout[name].range]));
}

/** @param {HTMLElement} plot */
export function clear(plot) {
  const before = shown.get(plot);
  if (before) Internals.purge(plot, before.library);
  shown.delete(plot);
}
