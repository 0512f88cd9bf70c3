// Messages beside the controls, where they move no figure. Each source replaces its own message.
import { $, element } from "../view/dom.js";

/** @type {Map<string, {text: string, notice: HTMLElement, place: HTMLElement}>} */
const shown = new Map();

/**
 * Without an `action` to resolve it, a notice can be dismissed.
 * @param {string} source
 * @param {string | string[] | null | undefined} messages nothing clears the source's place
 * @param {{tone?: "error" | "calm" | "", action?: {label: string, run: () => void}}} how
 */
export function say(source, messages, { tone = "", action } = {}) {
  const texts = [messages ?? []].flat().filter(Boolean);
  const text = [...texts, action?.label].join();
  if (texts.length && shown.get(source)?.text === text && shown.get(source)?.place === $("#notices")) return;
  shown.get(source)?.notice.remove();
  shown.delete(source);
  if (!texts.length) return;
  const body = element("div", {}, ...texts.map((each) => element("p", {}, each)));
  const notice = element("div", { className: `notice ${tone}` }, body);
  const button = action
    ? element("button", { onclick: action.run }, action.label)
    : element("button", { className: "icon dismiss", ariaLabel: "Dismiss", onclick: () => notice.remove() });
  notice.dataset.notice = source;
  notice.append(button);
  shown.set(source, { text, notice, place: $("#notices") });
  $("#notices").append(notice);
}
