// Every use of plotly's private state. If that state is not as expected, the figure is redrawn.
import { $, $$ } from "./dom.js";

/** @typedef {Json} Plot An element that plotly has drawn in. */
/** @typedef {() => void} Step */

/** @param {Plot} plot */
const sceneOf = (plot) => plot._fullLayout?.scene?._scene;
/** @type {(plot: Plot, id: string) => Json} */
const axisOf = (plot, id) => plot._fullLayout[id.replace(/^./, "$&axis")];

/**
 * `uirevision` loses rotations made by touch, so ask the scene itself.
 * @param {Plot} plot
 */
export const camera = (plot) => sceneOf(plot)?.getCamera?.();

/**
 * Whether the scene could be turned in place.
 * @type {(plot: Plot, camera: Json) => boolean}
 */
export function turn(plot, { eye, center, up }) {
  const view = sceneOf(plot)?.camera;
  view?.lookAt?.(...[eye, center, up].map(({ x, y, z }) => [x, y, z]));
  return Boolean(view?.lookAt);
}

/**
 * Plotly would wait for a lost context for ever, and throw once its plot was drawn afresh.
 * @param {Plot} plot
 */
export function ignoreContextLoss(plot) {
  const scene = sceneOf(plot)?.glplot;
  if (scene) scene.oncontextloss = null;
}

/**
 * Browsers allow few WebGL contexts, and free them late unless told to.
 * @type {(plot: Plot, library: Json) => void}
 */
export function purge(plot, library) {
  const context = sceneOf(plot)?.glplot?.gl;
  library.purge(plot);
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}

/**
 * The data coordinates under a pointer, if it is over a pair of axes.
 * @type {(plot: Plot, pointer: MouseEvent) => number[] | undefined}
 */
export function pointAt(plot, { clientX, clientY }) {
  const box = plot.getBoundingClientRect();
  for (const { xaxis, yaxis } of Object.values(plot._fullLayout?._plots ?? {})) {
    const [x, y] = [clientX - box.left - xaxis._offset, clientY - box.top - yaxis._offset];
    if (x >= 0 && x <= xaxis._length && y >= 0 && y <= yaxis._length) return [xaxis.p2c(x), yaxis.p2c(y)];
  }
}

/**
 * Moves curves and labels in place, ten times quicker than a redraw. False if it needs a redraw.
 * @type {(plot: Plot, before: Figure, after: Figure) => boolean}
 */
export function touchUp(plot, before, after) {
  try {
    const steps = plan(plot, before, after);
    steps?.forEach((step) => step());
    return Boolean(steps);
  } catch {
    return false;
  }
}

/** @type {(a: Json, b: Json) => boolean} */
export function same(a, b) {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (a.length !== undefined) {
    return a.length === b.length && a.every((/** @type {Json} */ v, /** @type {number} */ i) => same(v, b[i]));
  }
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** @type {(a: Json, b: Json, blank: object) => boolean} */
const sameBut = (a, b, blank) => same({ ...a, ...blank }, { ...b, ...blank });

/** @type {(plot: Plot, before: Figure, after: Figure) => Step[] | null} */
function plan(plot, before, after) {
  if (!sameBut(before.layout, after.layout, { annotations: 0 })) return null;
  const steps = [];
  for (const [olds, news, move] of [
    [before.data, after.data, moveTrace],
    [before.layout.annotations, after.layout.annotations, moveLabel],
  ]) {
    if (olds.length !== news.length) return null;
    for (const [i, item] of news.entries()) {
      if (same(olds[i], item)) continue;
      const step = move(plot, i, olds[i], item);
      if (!step) return null;
      steps.push(step);
    }
  }
  return steps;
}

/** @type {(plot: Plot, i: number, before: Json, after: Json) => Step | null} */
function moveTrace(plot, i, before, after) {
  const points = after.type === "surface" ? { z: 0 } : after.type === "scatter3d" ? { x: 0, y: 0, z: 0 } : { x: 0, y: 0 };
  if (!sameBut(before, after, points)) return null;
  const full = plot._fullData[i];
  const redraw = "z" in points ? moveInScene(plot, full, after) : moveOnPlane(plot, full, after);
  if (!redraw) return null;
  return () => {
    for (const side in points) plot.data[i][side] = after[side];
    redraw();
  };
}

/** @type {(plot: Plot, full: Json, after: Json) => Step | null} */
function moveInScene(plot, full, { x, y, z }) {
  const drawn = sceneOf(plot).traces[full.uid];
  return drawn && x.length ? () => drawn.update({ ...full, x, y, z, _length: x.length }) : null;
}

/** @type {(plot: Plot, full: Json, after: Json) => Step | null} */
function moveOnPlane(plot, full, { x, y }) {
  const group = full.type === "scatter" && $(`.trace${full.uid}`, plot);
  if (!group) return null;
  const [xaxis, yaxis] = [axisOf(plot, full.xaxis), axisOf(plot, full.yaxis)];
  /** @type {(x: number, y: number) => string} */
  const pixels = (across, up) => `${xaxis.c2p(across)},${yaxis.c2p(up)}`;
  if (full.mode === "markers") {
    const marks = $$(".point", group);
    if (marks.length !== x.length || ![...x, ...y].every(Number.isFinite)) return null;
    return () => marks.forEach((mark, i) => mark.setAttribute("transform", `translate(${pixels(x[i], y[i])})`));
  }
  const [line, ...pieces] = $$(".js-line", group);
  if (full.mode !== "lines" || !line || !["linear", "hv"].includes(full.line.shape)) return null;
  return () => {
    const path = outline(x, y, pixels, full.line.shape === "hv");
    const floor = `L${pixels(x[x.length - 1], 0)}L${pixels(x[0], 0)}`;
    line.setAttribute("d", path);
    pieces.forEach((piece) => piece.remove());
    $(".js-fill", group)?.setAttribute("d", path && `${path}${full.fill === "toself" ? "" : floor}Z`);
  };
}

/** @type {(x: number[], y: number[], pixels: (x: number, y: number) => string, stepped: boolean) => string} */
function outline(x, y, pixels, stepped) {
  let path = "";
  for (let i = 0, joined = false; i < x.length; i++) {
    const known = Number.isFinite(x[i]) && Number.isFinite(y[i]);
    if (known && joined && stepped) path += `L${pixels(x[i], y[i - 1])}`;
    if (known) path += (joined ? "L" : "M") + pixels(x[i], y[i]);
    joined = known;
  }
  return path;
}

/** @type {(plot: Plot, i: number, before: Json, after: Json) => Step | null} */
function moveLabel(plot, i, before, after) {
  const group = $(`.infolayer .annotation[data-index="${i}"]`, plot);
  /** @type {SVGTextElement} */
  const label = group && $("text", group);
  const rewritten = before.text !== after.text;
  if (!label || !sameBut(before, after, { text: 0, x: 0, y: 0 })) return null;
  if (after.showarrow || (rewritten && /[<&]/.test(before.text + after.text))) return null;
  const drawn = plot._fullLayout.annotations[i];
  const shift = ["x", "y"].map((side) => {
    const axis = axisOf(plot, drawn[`${side}ref`]);
    return drawn[side] === after[side] ? 0 : axis?.c2p(after[side]) - axis?.c2p(drawn[side]);
  });
  if (!shift.every(Number.isFinite)) return null;
  return () => {
    group.setAttribute("transform", `translate(${shift})`);
    if (!rewritten) return;
    // Plotly centres the text in a box that it measured, so hold the anchored edge still.
    if (after.xanchor === "left" && label.getAttribute("text-anchor") !== "start") {
      label.setAttribute("x", String(label.getBBox().x));
      label.setAttribute("text-anchor", "start");
    }
    label.textContent = plot.layout.annotations[i].text = after.text;
  };
}
