// Dash, which draws the sliders, menus and switches into the places that the page's HTML leaves.
// It loads after the first figure, for which a phone would otherwise wait twice as long.
import { root } from "../view/dom.js";
import { loadScript } from "../view/library.js";
import * as State from "./state.js";

/** Whether this lesson's widgets are on the page. */
export let ready = false;
let running = false;

/** @param {{target: string, last: boolean, children: unknown}} props */
function Portal({ target, last, children }) {
  React.useEffect(() => void (last && arrive(target)), [target]);
  const place = document.getElementById(target);
  return place && ReactDOM.createPortal(children, place);
}

/** @param {string} target */
function arrive(target) {
  ready = Boolean(document.getElementById(target));
  root.toggleAttribute("data-ready", ready);
  State.notify();
}

/** @param {Json[]} widgets */
const portals = (widgets) =>
  widgets.map((widget, i) => ({
    namespace: "dopascope",
    type: "Portal",
    props: { target: widget.props.id.at, last: i === widgets.length - 1, children: widget },
  }));

export function leave() {
  ready = false;
  root.removeAttribute("data-ready");
}

/**
 * @param {() => Json[]} prepared this lesson's widgets, with their values
 * @param {(triggered: Json[]) => void} changed
 */
export function mount(prepared, changed) {
  if (running) return dash_clientside.set_props("widgets", { children: portals(prepared()) });
  // Dash finds components and callbacks by these names; pages/shell.py says when it calls them.
  const page = {
    mount: () => ((running = true), portals(prepared())),
    changed: () => changed(dash_clientside.callback_context.triggered),
  };
  Object.assign(window, { dopascope: { Portal }, dash_clientside: { ...window.dash_clientside, page } });
  loadScript(`static/${State.lesson.release}/dash.js`).catch(() => setTimeout(() => mount(prepared, changed), 2000));
}

/** @type {(id: object | string, props: object) => void} */
export const set = (id, props) => dash_clientside.set_props(id, props);
