// The fields that values are typed into. The server reads their text, so 1e-3 and 0,9 both work.
import { $$, debounced, element, root } from "../view/dom.js";
import * as State from "./state.js";

const [TYPING_PAUSE_MS, EDITOR_PAUSE_MS] = [350, 120];

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Input */
/** @type {Set<Input>} A field is left alone while the visitor types in it. */
const typedInto = new Set();

/** Puts a field in each place that pages/controls.py leaves for one. */
export function start() {
  for (const place of $$("[data-field]")) {
    const { field: key = "", label } = place.dataset;
    const isEditor = key === State.lesson.editor;
    const look = { className: "typed", name: key, ariaLabel: label, autocomplete: "off", autocapitalize: "off", spellcheck: false };
    const input = isEditor ? element("textarea", { ...look, rows: 1 }) : element("input", { ...look, type: "text" });
    const send = () => typedInto.has(input) && State.set({ [key]: isEditor ? input.value : input.value.trim() });
    const sendSoon = debounced(send, isEditor ? EDITOR_PAUSE_MS : TYPING_PAUSE_MS);
    input.oninput = () => (typedInto.add(input), grow(input), sendSoon());
    input.onblur = () => (send(), typedInto.delete(input), show());
    input.onkeydown = ({ key: pressed }) => {
      if (pressed !== "Enter" || isEditor) return;
      input.blur();
      if (!root.classList.contains("present")) input.focus();
    };
    place.replaceChildren(input);
  }
}

export const fit = () => inputs().forEach(grow);
addEventListener("resize", fit);

/** @returns {Input[]} */
const inputs = () => $$("[data-field] > .typed");

/** @param {Input} input */
function grow(input) {
  if (!input.matches("textarea")) return;
  input.style.height = "";
  input.style.height = `${input.scrollHeight + 2}px`;
}

/** Drops whatever is half typed, before every value is replaced. */
export const abandon = () => typedInto.clear();

export function show() {
  for (const input of inputs()) {
    const mistake = State.mistakes.get(input.name);
    const text = mistake?.text ?? State.get(input.name);
    input.placeholder = State.ifBlank(input.name).join(" / ");
    input.ariaInvalid = String(Boolean(mistake));
    if (typedInto.has(input) || input.value === text) continue;
    input.value = text;
    grow(input);
  }
}
