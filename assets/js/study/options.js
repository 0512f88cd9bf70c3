// A study's own settings, in groups.
import { $, $$, element } from "../view/dom.js";

/** @returns {StudySettings} */
export const studySettings = () => JSON.parse($("#study").dataset.settings ?? "");

/** @param {StudyOption} option */
function field({ key, label, about, unit, initial, options, ofRecipe }) {
  const named = { title: about, className: unit || ofRecipe ? "" : "whole" };
  if (typeof initial === "boolean") return tick(key, "true", label, initial, about);
  const example = about.match(/as in [^ ,]*[^ ,.]/)?.[0] ?? "";
  const placeholder = ofRecipe && key !== "after" ? "automatic" : unit && initial === null ? "off" : example;
  const input = options
    ? element("select", { name: key }, ...Object.entries(options).map(([value, text]) => new Option(text, value)))
    : element("input", { name: key, value: initial ?? "", placeholder, autocomplete: "off", spellcheck: false });
  return element("label", named, unit ? `${label} (${unit})` : label, input);
}

/** @type {(name: string, value: string, label: string, checked: boolean, title?: string) => HTMLElement} */
export function tick(name, value, label, checked, title = "") {
  return element("label", { className: "tick", title }, element("input", { type: "checkbox", name, value, checked }), label);
}

/** @type {(title: string, ...more: Node[]) => HTMLElement} */
export const group = (title, ...more) =>
  element("fieldset", {}, element("legend", {}, title), ...(studySettings().groups[title] ?? []).map(field), ...more);

/**
 * Ticks of one name are joined by commas.
 * @param {HTMLElement} container
 */
export function valuesIn(container) {
  /** @type {Values} */
  const values = {};
  for (const { name, value, type, checked } of /** @type {HTMLInputElement[]} */ ($$("fieldset [name]", container))) {
    values[name] = type === "checkbox" ? [values[name], checked && value].filter(Boolean).join(",") : value;
  }
  return values;
}

/**
 * The server's messages name each option by its key, and the page by its label.
 * @param {string} message
 */
export function withLabels(message) {
  const options = Object.values(studySettings().groups).flat();
  const labels = { against: "Against", ...Object.fromEntries(options.filter((each) => !each.ofRecipe).map(({ key, label }) => [key, label])) };
  const label = (/** @type {string} */ all, /** @type {string} */ key) => (key in labels ? `“${/** @type {Values} */ (labels)[key]}”` : all);
  return message.replace(/^files: /, "The files ").replace(/^(\w+):/, label).replace(/\b((?:baseline|response)_start)\b/, label);
}
