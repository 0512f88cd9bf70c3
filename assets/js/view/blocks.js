// Formulas and tables, as figures/blocks.py describes them.
import { element, root } from "./dom.js";
import { formatNumber } from "./frames.js";
import { colour } from "./look.js";

/** @param {Json} part */
function term(part) {
  if (typeof part === "string") return element("span", { className: "sign" }, part);
  const made = element(
    "span",
    { className: "term" },
    element("span", {}, element("i", {}, part.symbol), element("small", {}, part.label)),
    element("b", {}, formatNumber(part.value)),
  );
  made.style.color = colour(part.colour);
  return made;
}

/** @type {(cell: Json, column: number) => HTMLElement} */
function entry(cell, column) {
  const { text, query, tone, hint } = typeof cell === "string" ? /** @type {Json} */ ({ text: cell }) : cell;
  const content = query == null ? text : element("a", { href: `?${query}` }, text);
  const look = { className: tone ?? "", title: hint ?? "" };
  return column ? element("td", look, content) : element("th", { scope: "row" }, content);
}

/** @param {string} text */
const heading = (text) => element(text ? "th" : "td", { scope: "col" }, text);
/** @param {Json[]} cells */
const row = (cells) => element("tr", {}, ...cells.map(entry));

/** @type {Record<string, (block: Json) => HTMLElement>} */
const BUILD = {
  formula: ({ parts, note }) =>
    element("div", { className: "formula" }, ...(note ? [element("p", {}, note)] : []), ...parts.map(term)),
  table: ({ header, rows }) =>
    element(
      "div",
      { className: header.length < 10 ? "table" : "table many-columns", tabIndex: 0 },
      element(
        "table",
        {},
        element("thead", {}, element("tr", {}, ...header.map(heading))),
        element("tbody", {}, ...rows.map(row)),
      ),
    ),
};

const written = new WeakMap();

/** @type {(target: HTMLElement, blocks: Json[]) => void} */
export function show(target, blocks) {
  const content = JSON.stringify([blocks, root.dataset.theme]);
  if (written.get(target) === content) return;
  written.set(target, content);
  target.replaceChildren(...blocks.map((block) => BUILD[block.kind](block)));
}
