// The recipe as a form: a question to answer, a role for each column, and every other option.
import { download } from "../page/export.js";
import { lesson } from "../page/state.js";
import { $, element, setText } from "../view/dom.js";
import { small } from "../view/screen.js";
import * as Preview from "./preview.js";

// More than one of these can be ticked.
const SEVERAL = ["event", "rewarded"];

/** @returns {UploadSettings} */
export const uploadSettings = () => JSON.parse($("#upload").dataset.settings ?? "");

/** @type {(label: string, onclick: () => unknown) => HTMLElement} */
const button = (label, onclick) => element("button", { onclick }, label);

/** @param {UploadSettings["options"][0]} option */
function field({ key, label, about, unit, options }) {
  const choices = Object.entries(options ?? {}).map(([value, text]) => new Option(text, value));
  const input = options
    ? element("select", { name: key }, ...choices)
    : element("input", { name: key, placeholder: "automatic", autocomplete: "off", spellcheck: false });
  return { input, label: element("label", { title: about }, unit ? `${label} (${unit})` : label, input) };
}

/**
 * The server's messages name each option by its key, and the page by its label.
 * @param {string} message
 */
export function inWords(message) {
  const labels = Object.fromEntries([
    ...Object.entries(lesson.fields).map(([key, { label }]) => [key, label]),
    ...uploadSettings().options.map(({ key, label }) => [key, label]),
  ]);
  return message
    .replace(/^(file|events): /, "")
    .replace(/^recipe: /, "The recipe ")
    .replace(/^(\w+): (?=[a-z])|^(\w+): /, (all, verb, other) => (labels[verb ?? other] ? `“${labels[verb ?? other]}”${verb ? "" : ":"} ` : all))
    .replace(/“[^”]*”|(?<=set )ignore|\b[a-z]+(_[a-z]+)+\b(?!\.\w)/g, (key) => (labels[key] ? `“${labels[key]}”` : key));
}

/** @type {(question: Question, answer: (key: string, value: string) => void) => HTMLElement[]} */
function ways({ key, text, answers }, answer) {
  const own = answers.filter(([each]) => each === key).map(([, value]) => value);
  if (SEVERAL.includes(key) && own.length > 1) {
    // An answer that joins several is not needed where they can be ticked.
    const single = answers.filter(([, value]) => value !== "all" && !own.some((first) => value.startsWith(`${first},`) && own.some((end) => value.endsWith(`,${end}`))));
    const boxes = single.map(([, value]) => element("input", { type: "checkbox", value }));
    const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
    const labelled = boxes.map((box, i) => element("label", {}, box, single[i][2]));
    return [...labelled, button("Use these", () => answer(key, ticked().join(",") || (key === "rewarded" ? "none" : "")))];
  }
  const buttons = answers.map(([each, value, label]) => button(label, () => answer(each, value)));
  // Ignoring a column is the last resort.
  if (key === "ignore" && own.length === 1) buttons.push(...buttons.splice(0, 1));
  const isNumber = uploadSettings().options.find((option) => option.key === key)?.unit;
  if (own.length && !isNumber && key !== "phases") return buttons;
  const typed = element("input", { ariaLabel: text, autocomplete: "off", placeholder: isNumber ?? "", size: 8 });
  typed.onkeydown = (event) => event.key === "Enter" && answer(key, typed.value);
  return [...buttons, typed, button("Use this", () => answer(key, typed.value))];
}

/**
 * @param {HTMLElement} container whose id begins the ids of the form's parts
 * @param {() => void} onChange
 */
export function recipeForm(container, onChange) {
  const { options, roles, lists } = uploadSettings();
  const fields = new Map(options.map((option) => [option.key, field(option)]));
  /** @param {string} key */
  const input = (key) => /** @type {HTMLInputElement} */ (fields.get(key)?.input);
  /** @param {string} name */
  const id = (name) => `${container.dataset.name ?? container.id}-${name}`;
  /** @type {Preview | undefined} */
  let preview;

  const error = element("p", { id: id("error"), className: "notice error", role: "alert", hidden: true });
  const question = element("div", { id: id("question"), className: "notice question", role: "alert", hidden: true });
  const sheets = element("div", { className: "sheets" });
  const trace = element("div", { className: "trace", role: "img", ariaLabel: "The signal, with its events" });
  const grid = element("div", { id: id("options"), className: "options", onchange: onChange }, ...[...fields.values()].map(({ label }) => label));
  const chooser = element("input", { type: "file", accept: ".toml", name: "recipe", hidden: true });
  const save = button("Save recipe", () => download(new Blob([preview?.recipe ?? ""]), "dopascope-recipe.toml"));
  const tools = [save, button("Load recipe…", () => chooser.click()), button("Start over", () => (set({}), onChange())), chooser];
  const more = element("details", {}, element("summary", {}, "All reading options"), grid);
  const details = element(
    "details",
    { id: id("reading"), hidden: true, open: !small.matches },
    element("summary", {}, "How the file is read"),
    element("div", { className: "preview" }, sheets, trace),
    element("div", { className: "recipe-tools" }, more, element("div", { className: "row" }, ...tools)),
  );
  details.ontoggle = () => Preview.plot(trace, preview?.figure);
  chooser.onchange = async () => {
    if (chooser.files?.length && (await load(chooser.files[0]))) onChange();
    chooser.value = "";
  };
  container.classList.add("recipe");
  container.append(error, question, details);

  /** Whether the recipe came from a file, and so is meant for the next recording too. */
  let isLoaded = false;

  /** @returns {Values} */
  const recipe = () => Object.fromEntries([...fields.keys()].map((key) => [key, input(key).value]).filter(([, value]) => value && value !== "auto"));

  /** @param {Values} values */
  function set(values) {
    isLoaded = false;
    for (const { key, options: choices } of options) input(key).value = values[key] ?? Object.keys(choices ?? {})[0] ?? "";
  }

  /** @param {File} file */
  async function load(file) {
    const response = await fetch("upload/recipe", { method: "POST", body: file }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (!response?.ok) return void explain({ error: answer?.error ?? `${file.name} could not be read as a recipe.` });
    set(answer);
    return (isLoaded = true);
  }

  /** @type {import("./preview.js").Assign} */
  function assign(sheet, { name }, role) {
    // A list that was only proposed is written out, or setting it would drop its other columns.
    if (lists.includes(role) && !["ignore", "extra"].includes(role) && !input(role).value) {
      input(role).value = sheet.columns.filter((column) => column.role === role).map((column) => column.name).join(",");
    }
    for (const key in roles) input(key).value = `,${input(key).value},`.replace(`,${name},`, ",").slice(1, -1);
    if (role in roles) input(role).value = [lists.includes(role) && input(role).value, name].filter(Boolean).join(",");
    onChange();
  }

  /** @param {JobEnd} end */
  function explain(end) {
    setText(error, inWords(end.error ?? ""));
    error.hidden = !end.error;
    question.hidden = !end.question;
    question.replaceChildren();
    if (!end.question) return;
    const choices = ways(end.question, (key, value) => ((input(key).value = value), onChange()));
    question.append(element("span", {}, inWords(end.question.text)), element("div", { className: "row" }, ...choices));
    if (!end.question.answers.length) $("input", question).focus();
  }

  /** @param {JobEnd | null} end of a reading; null if there is no file */
  function show(end) {
    explain(end ?? {});
    preview = end?.preview;
    details.hidden = !end;
    save.hidden = !preview;
    const [focused, scrolled] = [document.activeElement?.ariaLabel, [...sheets.querySelectorAll(".table")].map((each) => each.scrollLeft)];
    sheets.replaceChildren(...(preview?.sheets ?? []).map((sheet) => Preview.table(sheet, roles, assign)));
    sheets.querySelectorAll(".table").forEach((each, i) => (each.scrollLeft = scrolled[i] ?? 0));
    [...sheets.querySelectorAll("select")].find((select) => select.ariaLabel === focused)?.focus();
    Preview.plot(trace, preview?.figure);
  }

  return { recipe, set, load, show, explain, isLoaded: () => isLoaded };
}
