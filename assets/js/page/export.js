// Files to take away.
import { $, $$, element, setText } from "../view/dom.js";
import { hasSurface } from "../view/library.js";
import { cameras } from "../view/viewpoint.js";
import * as Live from "./live.js";
import * as Pictures from "./pictures.js";
import * as State from "./state.js";
import { lesson } from "./state.js";
import { caveat } from "./words.js";

/** @type {(blob: Blob, name: string) => void} */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export async function open() {
  setText($("#export-status"), "");
  /** @type {HTMLDialogElement} */ ($("#export-dialog")).showModal();
  await Live.settled();
  for (const row of $$("[data-picture]")) {
    const figure = State.drawn?.panels[row.dataset.picture ?? ""]?.figure;
    row.hidden = !figure;
    const disabled = Boolean(figure?.layout.scene);
    const title = disabled ? "A 3D view is not a vector drawing. Switch it to Map." : "";
    Object.assign($("[data-value^=svg]", row), { disabled, title });
  }
  const pinned = State.drawn?.comparison?.now && "The numbers and the code are those of the current run, not the pinned one.";
  setText($("#export-caveat"), [caveat(), pinned].filter(Boolean).join(" "));
}

/** @type {(form: string, panel?: string) => Promise<void>} */
export async function save(form, panel) {
  const status = $("#export-status");
  setText(status, "Preparing the file…");
  await Live.settled();
  try {
    if (!State.drawn || !Live.isCurrent()) throw new Error(Live.trouble);
    const files = panel ? await Pictures.render(State.drawn, panel, form) : [await make(State.drawn, form)];
    const name = ["dopascope", lesson.slug, Live.own?.subject, panel && State.drawn.panels[panel].name].filter(Boolean).join("-");
    files.forEach((file, pinned) => download(file, `${name}${pinned ? "-pinned" : ""}.${form}`));
    setText(status, "");
  } catch (error) {
    setText(status, `The file could not be made: ${/** @type {Error} */ (error).message}`);
  }
}

/** @type {(drawn: Drawn & {body: ArrayBuffer}, form: string) => Promise<Blob>} */
async function make(drawn, form) {
  if (form === "html") return new Blob([await snapshot(drawn)], { type: "text/html" });
  // The code ends with the figure on show, so it needs the view too.
  const inUse = Object.fromEntries(new URLSearchParams(State.parameters()));
  const view = State.queryOf({ ...State.request(), ...inUse, pin: "", trial: State.get("trial") });
  const response = await Live.request(form, form === "py" ? view : State.parameters());
  if (!response.ok) throw new Error((await response.json()).error);
  return response.blob();
}

/** @param {string} name */
const read = (name) => fetch(`static/${lesson.release}/${name}`).then((file) => file.text());

/** @type {(properties: object, text: string) => HTMLElement} */
const script = (properties, text) => element("script", properties, text.replaceAll("</script", "<\\/script"));

/** The modules of view/ as an import map. A module in a data: address can only import by bare name. */
async function importMap() {
  const entries = lesson.viewModules.map(async (name) => {
    const source = (await read(`js/view/${name}`)).replaceAll('from "./', 'from "');
    return [name, `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`];
  });
  return JSON.stringify({ imports: Object.fromEntries(await Promise.all(entries)) });
}

/** @param {Drawn & {body: ArrayBuffer}} drawn */
async function snapshot(drawn) {
  const { body, comparison, warning } = drawn;
  const library = fetch(lesson.plotly[hasSurface(drawn) ? "whole" : "flat"]).then((file) => file.text());
  const [style, plotly, modules] = await Promise.all([read("style.css"), library, importMap()]);
  const encoded = btoa(Array.from(new Uint8Array(body), (byte) => String.fromCharCode(byte)).join(""));
  const saved = { look: lesson.look, body: encoded, trial: State.trial(), cameras: [...cameras] };
  const panels = /** @type {HTMLElement} */ ($("#panels").cloneNode(true));
  $$(".plots > *, .blocks > *, .tools, button", panels).forEach((part) => part.remove());
  $$(".clickable", panels).forEach((panel) => panel.classList.remove("clickable"));

  const file = document.implementation.createHTMLDocument(document.title);
  Object.assign(file.documentElement, { lang: "en", className: "snapshot" });
  file.documentElement.dataset.theme = State.get("theme");
  /** @param {string} text */
  const note = (text) => element("p", { className: "footnote" }, text);
  const question = $("#question").offsetParent ? ($("#question").textContent ?? "") : "";
  const charset = element("meta");
  charset.setAttribute("charset", "utf-8");
  file.head.prepend(charset, $("meta[name=viewport]").cloneNode(), element("style", {}, style));
  file.body.append(
    element(
      "main",
      {},
      element("header", {}, $("h1").cloneNode(true), element("div", { id: "player" })),
      element("p", {}, Live.own ? [Live.own.subject, Live.own.file].filter(Boolean).join(", from ") : question),
      panels,
      note([warning, comparison?.summary, $(".footnote").textContent].filter(Boolean).join(" ")),
      note(`Made with Dopascope: ${lesson.slug}?${State.parameters()}`),
    ),
    script({ id: "snapshot", type: "application/json" }, JSON.stringify(saved)),
    script({}, plotly),
    script({ type: "importmap" }, modules),
    script({ type: "module" }, 'import "snapshot.js";'),
  );
  return `<!DOCTYPE html>\n${file.documentElement.outerHTML}`;
}
