// The glossary in the Learn dialog: the lesson's terms and settings, and a search of every lesson's.
import { lesson } from "../page/state.js";
import { $, element } from "../view/dom.js";
import * as Material from "./material.js";

/** @typedef {{node: HTMLElement, symbols: string[], names: string[]}} Item */

/** @type {(entry: Material.Entry & Partial<Material.Term>, heading?: string) => Item} */
function item({ name, html, symbols = [], words = [], aliases = [] }, heading = name) {
  const term = element("dt", {}, heading, element("i", {}, symbols[0]?.replace(":", "") ?? ""));
  return { node: element("div", {}, term, element("dd", { innerHTML: html })), symbols, names: [name, ...words, ...aliases, ...symbols] };
}

/** @param {string} text Letter case, hyphens, punctuation and plurals make no difference. */
const wordsIn = (text) => text.toLowerCase().replace(/(?<=\p{L}{3})['’]?s\b/gu, "").match(/[^\s\-–_,.:;?"“”()]+/g) ?? [];

/** @type {(items: Item[], others: Item[], typed: string) => Item[]} The best match comes first. */
function search(items, others, typed) {
  const wanted = wordsIn(typed);
  if (!wanted.length) return items;
  /** @param {string} text */
  const holds = (text) => wanted.every((start) => wordsIn(text).some((word) => word.startsWith(start)));
  const all = [...items, ...others];
  return [
    ...all.filter(({ symbols }) => symbols.includes(typed.trim())),
    ...all.filter(({ names }) => names.some((name) => wordsIn(name).join("") === wanted.join(""))),
    ...all.filter(({ names }) => holds(names.join(" "))),
    ...items.filter(({ node }) => holds($("dd", node).textContent ?? "")),
  ];
}

export async function glossary() {
  const { terms, elsewhere, settings } = await Material.of(lesson.slug);
  const sorted = [...terms].sort((a, b) => a.name.localeCompare(b.name));
  const inUse = Object.entries(settings).filter(([key]) => $(`[data-param="${key}"]:not([hidden])`));
  const items = [...sorted.map((term) => item(term)), ...inUse.map(([, setting]) => item(setting, `Setting: ${setting.name}`))];
  const others = elsewhere.map((term) => item(term, `${term.name} (in the ${term.only[0]} lesson)`));
  const [list, none] = [element("dl"), element("p", { role: "status" }, "Nothing in the glossary matches that.")];
  const field = element("input", { type: "text", className: "typed", placeholder: "Look up a term or a symbol", ariaLabel: "Look up", oninput: show });
  function show() {
    list.replaceChildren(...new Set(search(items, others, field.value).map(({ node }) => node)));
    none.hidden = list.hasChildNodes();
  }
  show();
  return [field, list, none];
}
