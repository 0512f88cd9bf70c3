// How the visitor has turned or zoomed each panel, and the way back. A panel's two runs share a camera.
import { $, $$, debounced, element } from "./dom.js";
import * as Internals from "./internals.js";
import * as Plot from "./plot.js";

// A scene glides on a little after the hand has let go.
const GLIDE_MS = 300;

/** @type {Map<string, Json>} By panel, so that a camera outlives its plot. */
export const cameras = new Map();

/** @param {HTMLElement} section */
const nameOf = (section) => section.dataset.panel ?? "";

/** @param {HTMLElement} section */
export const cameraOf = (section) => cameras.get(nameOf(section));

/**
 * @param {HTMLElement} section
 * @param {() => void} repaint
 */
export function watch(section, repaint) {
  /** @type {HTMLElement | null} */
  let handled = null;
  const remember = () => {
    const camera = handled && Internals.camera(handled);
    if (camera) cameras.set(nameOf(section), camera);
    for (const other of camera ? $$(".plot", section) : []) {
      if (other !== handled && !Internals.turn(other, camera)) Plot.clear(other);
    }
    offerWayBack(section);
  };
  // It glides only when a frame is drawn, and a busy device may have drawn none by then.
  const rememberSoon = debounced(() => requestAnimationFrame(() => (remember(), repaint())), GLIDE_MS);
  /** @param {Json} event */
  const moved = ({ type, buttons, target }) => {
    if (type === "pointermove" && !buttons) return;
    handled = target.closest(".plot");
    requestAnimationFrame(remember);
    rememberSoon();
  };
  for (const type of ["pointermove", "wheel"]) section.addEventListener(type, moved, { capture: true, passive: true });
  const onclick = () => (forget(section), repaint());
  $("header", section).after(element("button", { className: "unzoom", hidden: true, onclick }, "Reset view"));
}

/** @param {HTMLElement} section */
export function offerWayBack(section) {
  const plots = $$(".plot", section);
  const turned = cameras.has(nameOf(section)) && plots.some(Internals.camera);
  $(".unzoom", section).hidden = !turned && !plots.some(Plot.isZoomed);
}

/**
 * The next paint draws the panel afresh.
 * @param {HTMLElement} section
 */
export function forget(section) {
  if (!$(".unzoom", section).hidden) $$(".plot", section).forEach(Plot.clear);
  cameras.delete(nameOf(section));
}
