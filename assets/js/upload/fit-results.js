// A fit's table, notes and downloads.
import { download } from "../page/export.js";
import * as Blocks from "../view/blocks.js";
import { $, $$, element } from "../view/dom.js";

/** @type {{subject: number, values: Values}[]} */
let rows = [];

/** @param {string[]} notes */
const items = (notes) => notes.map((note) => element("li", {}, note));

/** @type {(result: Json, select: (subject: number) => void) => void} `select` hears of a pressed name. */
export function show(result, select) {
  rows = result.rows;
  const table = element("div");
  Blocks.show(table, [result.table]);
  $$("tbody th", table).forEach((cell, row) => {
    const onclick = () => select(rows[row].subject);
    cell.replaceChildren(element("button", { onclick, title: "Show this fit" }, cell.textContent ?? ""));
  });
  /** @param {{label: string, name: string, text: string}} file */
  const save = ({ label, name, text }) => element("button", { onclick: () => download(new Blob([text]), name) }, label);
  $("#fit-table").replaceChildren(table);
  $("#fit-notes").replaceChildren(...items(result.notes));
  const ranks = element("div");
  if (result.ranking) Blocks.show(ranks, [result.ranking.table]);
  $("#fit-ranking").replaceChildren(...(result.ranking ? [ranks, element("ul", {}, ...items(result.ranking.notes))] : []));
  $("#upload-rank").hidden = Boolean(result.ranking);
  $("#fit-files").replaceChildren("Download", ...result.files.map(save));
  Object.assign($("#fit-results"), { hidden: false, open: true });
}

export function forget() {
  rows = [];
  $("#fit-results").hidden = true;
  $$("#fit-table, #fit-notes, #fit-ranking, #fit-files").forEach((each) => each.replaceChildren());
}

/** @param {number} subject */
export const valuesFor = (subject) => rows.find((row) => row.subject === subject)?.values;

export const exist = () => rows.length > 0;
