// A file's first rows with each column's role above it, and its trace with the events marked.
import { lesson } from "../page/state.js";
import { element } from "../view/dom.js";
import { colour } from "../view/look.js";

/** @typedef {(sheet: PreviewSheet, column: PreviewColumn, role: string) => void} Assign */

/** @type {(sheet: PreviewSheet, roles: Values, assign: Assign) => HTMLElement} */
export function table(sheet, roles, assign) {
  /** @param {PreviewColumn} column */
  function chooser(column) {
    /** @type {Values} */
    const labels = { "": "No role", keep: "Picks rows", ...roles };
    const offered = [...new Set([column.role, ...sheet.offered])];
    const options = offered.map((role) => new Option(labels[role], role, false, role === column.role));
    const select = element("select", { ariaLabel: `Role of ${column.name}` }, ...options, new Option("Automatic", "auto"));
    select.onchange = () => assign(sheet, column, select.value);
    return select;
  }
  /** @type {(tag: "th" | "td", content: (column: PreviewColumn) => Node | string, more?: (count: number) => string) => HTMLElement} */
  const row = (tag, content, more = () => "") =>
    element(
      "tr",
      {},
      ...sheet.columns.map((column) =>
        column.more ? element("td", {}, more(column.more)) : element(tag, { className: `role-${column.role}` }, content(column)),
      ),
    );
  const head = [row("td", chooser), row("th", ({ name }) => name, (count) => `… ${count} more …`)];
  const body = sheet.columns[0].cells.map((_, at) => row("td", ({ cells }) => cells[at]));
  return element(
    "figure",
    {},
    element("figcaption", {}, `${sheet.title}, ${sheet.rows.toLocaleString("en")} rows`),
    element("div", { className: "table" }, element("table", {}, element("thead", {}, ...head), element("tbody", {}, ...body))),
  );
}

/** @type {(place: HTMLElement, figure: Figure | null | undefined) => void} */
export function plot(place, figure) {
  place.hidden = !figure;
  if (!figure || !place.offsetWidth) return void Plotly.purge(place);
  const frame = { template: lesson.look.template, showlegend: false, margin: { t: 4, r: 8, b: 34, l: 50 }, font: { size: 11 } };
  const { data, layout } = JSON.parse(colour(JSON.stringify({ ...figure, layout: { ...figure.layout, ...frame } })));
  Plotly.react(place, data, layout, { displayModeBar: false, responsive: true, staticPlot: matchMedia("(pointer: coarse)").matches });
}
