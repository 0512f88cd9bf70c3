// A fit's table, notes and downloads.
// @ts-nocheck
import * as Export from "./page/export.js";
import * as Blocks from "./view/blocks.js";
import { $, $$, element } from "./view/dom.js";

export const FitResults = (() => {
  let rows = [];

  // `select` is called with the number of a subject whose name is pressed.
  function show(result, select) {
    rows = result.rows;
    const table = element("div");
    Blocks.show(table, [result.table]);
    $$("tbody th", table).forEach((cell, row) => {
      const onclick = () => select(rows[row].subject);
      cell.replaceChildren(element("button", { onclick, title: "Show this fit" }, cell.textContent));
    });
    const save = ({ label, name, text }) => element("button", { onclick: () => Export.download(new Blob([text]), name) }, label);
    $("#fit-table").replaceChildren(table);
    $("#fit-notes").replaceChildren(...result.notes.map((note) => element("li", {}, note)));
    $("#fit-files").replaceChildren("Download", ...result.files.map(save));
    Object.assign($("#fit-results"), { hidden: false, open: true });
  }

  function forget() {
    rows = [];
    $("#fit-results").hidden = true;
    $$("#fit-table, #fit-notes, #fit-files").forEach((each) => each.replaceChildren());
  }

  const valuesFor = (subject) => rows.find((row) => row.subject === subject)?.values;

  return { show, forget, valuesFor, exist: () => rows.length > 0 };
})();
