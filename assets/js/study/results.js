// A study's figures, tables, methods and downloads.
import { download } from "../page/export.js";
import * as Blocks from "../view/blocks.js";
import { element } from "../view/dom.js";
import * as Look from "../view/look.js";
import * as Plot from "../view/plot.js";

const LEAST_HEIGHT = 260;

/** @type {Map<HTMLElement, Figure>} */
const figures = new Map();

export function redraw() {
  for (const [plot, figure] of figures) {
    const width = plot.clientWidth;
    const height = Math.max(LEAST_HEIGHT, Look.leastHeight(figure, width, 1));
    plot.style.height = `${height}px`;
    if (width) Plot.show(plot, Look.fit(figure, width, height, 1), { exact: true });
  }
}

/** @param {string[]} sentences */
export const list = (sentences) => element("ul", {}, ...sentences.map((sentence) => element("li", {}, sentence)));

/** @param {Json[]} blocks */
function tables(blocks) {
  const made = element("div");
  Blocks.show(made, blocks);
  return made;
}

/** @type {(title: string, name: string, ...content: Node[]) => HTMLElement} */
function card(title, name, ...content) {
  const made = element("section", {}, element("h2", {}, title), ...content);
  made.dataset.part = name;
  return made;
}

/** @param {StudyPanel} panel */
function figureCard({ name, title, caption, figure, blocks, notes }) {
  const plot = element("div", { className: "figure", role: "img", ariaLabel: title });
  plot.dataset.figure = `study-${name}`;
  figures.set(plot, figure);
  const more = notes.length ? [tables(blocks), list(notes)] : [];
  return card(title, name, plot, element("p", { className: "caption" }, caption), ...more);
}

/** @type {(container: HTMLElement, result: StudyResult | undefined) => void} */
export function show(container, result) {
  for (const plot of figures.keys()) Plot.clear(plot);
  figures.clear();
  if (!result) return container.replaceChildren();
  const saves = Object.entries(result.files).map(([name, text]) => element("button", { onclick: () => download(new Blob([text]), name) }, name));
  container.replaceChildren(
    ...result.panels.map(figureCard),
    ...(result.effects.length ? [card("Each animal's effect", "effects", tables(result.effects))] : []),
    card("Methods", "methods", element("p", {}, result.methods)),
    card("Download", "files", element("div", { className: "row" }, ...saves)),
  );
  redraw();
}
