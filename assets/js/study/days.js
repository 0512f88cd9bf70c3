// The list of animals and days, as read from the paths, for correction.
import { element } from "../view/dom.js";

const COLUMNS = { animal: "Animal", day: "Day", file: "Recording", events: "Event times" };

/** @param {() => void} onChange */
export function dayList(onChange) {
  const body = element("tbody");
  const paths = element("datalist", { id: "study-paths" });
  const headings = ["Use", ...Object.values(COLUMNS)].map((text) => element("th", { scope: "col" }, text));
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
  /** @type {{day: StudyDay, use: HTMLInputElement, row: HTMLElement}[]} */
  let rows = [];
  let isEdited = false;
  table.onchange = () => ((isEdited = true), onChange());

  /** @param {StudyDay} day */
  function rowOf(day) {
    const use = element("input", { type: "checkbox", checked: true, ariaLabel: `Use ${day.file}` });
    const inputs = /** @type {[keyof StudyDay, string][]} */ (Object.entries(COLUMNS)).map(([key, label]) => {
      const input = element("input", { name: key, value: day[key], ariaLabel: `${label} of ${day.file}`, spellcheck: false });
      input.oninput = () => (day[key] = input.value);
      if (key === "file" || key === "events") input.setAttribute("list", paths.id);
      return input;
    });
    return { day, use, row: element("tr", {}, ...[use, ...inputs].map((input) => element("td", {}, input))) };
  }

  return {
    view: element("div", { id: "study-days", className: "table", tabIndex: 0 }, table, paths),
    /** The server's own guess stands until something is corrected. */
    corrected: () => (isEdited ? JSON.stringify(rows.filter(({ use }) => use.checked).map(({ day }) => day)) : ""),
    reset: () => void (isEdited = false),
    /** @type {(days: StudyDay[], all: string[]) => void} */
    show(days, all) {
      if (isEdited || JSON.stringify(days) === JSON.stringify(rows.filter(({ use }) => use.checked).map(({ day }) => day))) return;
      rows = days.map(rowOf);
      body.replaceChildren(...rows.map(({ row }) => row));
      paths.replaceChildren(...all.map((path) => new Option(path)));
    },
    /** @param {Values} failed */
    mark: (failed) => rows.forEach(({ day, row }) => row.classList.toggle("failed", day.file in failed)),
  };
}
