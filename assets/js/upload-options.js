// The options that correct how a file is read, and the questions and errors that call for them.
// @ts-nocheck
import { $, $$, element } from "./view/dom.js";

export const UploadOptions = (() => {
  let changed;
  const fields = () => $$("#upload-options [name]");

  function start(declared, onChange) {
    changed = onChange;
    $("#upload-options").append(...declared.map(field));
    $("#upload-options").onchange = changed;
  }

  function field({ key, label, about, unit, options }) {
    const choices = Object.entries(options ?? {}).map(([value, text]) => new Option(text, value));
    const input = options
      ? element("select", { name: key }, ...choices)
      : element("input", { name: key, placeholder: "automatic", autocomplete: "off", spellcheck: false });
    return element("label", { title: about }, unit ? `${label} (${unit})` : label, input);
  }

  const values = () => fields().map(({ name, value }) => [name, value]);
  const reset = () => fields().forEach((input) => (input.value = input.options?.[0].value ?? ""));

  function explain({ error = "", question }) {
    // The server's messages name each option by its key, and this form by its label.
    const message = error.replace(/^(file|events): /, "").replace(/\b[a-z]+(_[a-z]+)+\b(?![.”]\S)/g, labelOf);
    Object.assign($("#upload-error"), { textContent: message, hidden: !error });
    $("#upload-question").hidden = !question;
    $("#upload-question").replaceChildren(...(question ? answers(question) : []));
    $("#upload-question input")?.focus();
  }

  function labelOf(key) {
    const label = fields().find(({ name }) => name === key)?.labels[0];
    return label ? `“${label.firstChild.textContent}”` : key;
  }

  function answers({ key, text, choices }) {
    const answer = (value) => {
      fields().find(({ name }) => name === key).value = value;
      changed();
    };
    const typed = element("input", { ariaLabel: text, autocomplete: "off", inputMode: "decimal" });
    typed.onkeydown = (event) => event.key === "Enter" && answer(typed.value);
    const ways = choices.length
      ? (key === "event" ? anyOf : oneOf)(choices, answer)
      : [typed, element("button", { onclick: () => answer(typed.value) }, "Use this")];
    return [element("span", {}, text), element("div", { className: "row" }, ...ways)];
  }

  const oneOf = (choices, answer) =>
    choices.map(([value, label]) => element("button", { onclick: () => answer(value) }, label));

  // Each event that is ticked becomes a condition. A choice that joins several is not needed here.
  function anyOf(choices, answer) {
    const names = choices.map(([value]) => value);
    const single = choices.filter(([value]) => !(value.includes(",") && names.includes(value.split(",")[0])));
    const boxes = single.map(([value]) => element("input", { type: "checkbox", value }));
    const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
    const done = element("button", { onclick: () => answer(ticked().join(",")) }, "Use these");
    return [...boxes.map((box, i) => element("label", {}, box, single[i][1])), done];
  }

  return { start, values, reset, explain };
})();
