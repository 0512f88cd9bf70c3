// Dash, which draws the sliders, menus and switches into the places that the page's HTML leaves.
// It loads after the first figure, for which a phone would otherwise wait twice as long.
import { root } from "../view/dom.js";
import { loadScript } from "../view/library.js";
import * as State from "./state.js";

/** Whether this lesson's widgets are on the page. */
export let ready = false;
let running = false;
// Another view of the same lesson has the same places by name, but they are new elements.
let visits = 0;

/** @param {{target: string, visit: number, last: boolean, children: unknown}} props */
function Portal({ target, visit, last, children }) {
  React.useEffect(() => void (last && visit === visits && arrive()), [visit, last]);
  const place = document.getElementById(target);
  return place && ReactDOM.createPortal(children, place);
}

function arrive() {
  ready = true;
  root.toggleAttribute("data-ready", true);
  State.notify();
}

/** @param {Json[]} widgets */
const portals = (widgets) =>
  widgets.map((widget, i) => ({
    namespace: "dopascope",
    type: "Portal",
    props: { target: widget.props.id.at, visit: visits, last: i === widgets.length - 1, children: widget },
  }));

export function leave() {
  [ready, visits] = [false, visits + 1];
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
