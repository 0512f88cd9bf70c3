// Finds the glossary's terms in text as it stands, so that no page or figure has to mark them up.

/**
 * @typedef {import("./material.js").Entry} Entry
 * @typedef {{entry: Entry, range: Range}} Match
 */

/** @param {string} text */
const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** @param {string} form A Latin letter at its edge must not be part of a longer word. */
const bounded = (form, ending = "") =>
  `${/^[a-z]/i.test(form) ? "(?<![A-Za-z'’])" : ""}${literal(form)}${/[a-z]$/i.test(form) ? `${ending}(?![A-Za-z])` : ""}`;

export class Matcher {
  /** @type {Map<string, Entry>} */
  #symbols = new Map();
  /** @type {Map<string, Entry>} */
  #words = new Map();
  /** @type {[RegExp, Map<string, Entry>][]} */
  #patterns;

  /** @param {import("./material.js").Material} material */
  constructor({ terms, settings }) {
    // A Greek letter that only a setting uses means that setting.
    for (const setting of Object.values(settings).reverse()) {
      if (/^[^A-Za-z]/.test(setting.symbol)) this.#symbols.set(setting.symbol, setting);
    }
    for (const term of terms) {
      term.symbols.forEach((symbol) => this.#symbols.set(symbol, term));
      [term.name, ...term.words].forEach((word) => this.#words.set(word.toLowerCase(), term));
    }
    /** @type {(forms: Map<string, Entry>, ending: string) => string} */
    const anyOf = (forms, ending) =>
      [...forms.keys()]
        .sort((a, b) => b.length - a.length)
        .map((form) => bounded(form, ending))
        .join("|");
    this.#patterns = [
      [new RegExp(anyOf(this.#words, "s?"), "gi"), this.#words],
      [new RegExp(anyOf(this.#symbols, ""), "g"), this.#symbols],
    ];
  }

  /**
   * In the order of the text. Of two that overlap, the first to start wins, and then the longer.
   * @param {string} text
   */
  inText(text) {
    const found = this.#patterns.flatMap(([pattern, entries]) =>
      [...text.matchAll(pattern)].map(({ 0: form, index }) => {
        const entry = entries.get(form) ?? entries.get(form.toLowerCase()) ?? entries.get(form.toLowerCase().slice(0, -1));
        return { entry: /** @type {Entry} */ (entry), start: index, end: index + form.length };
      }),
    );
    let reached = 0;
    return found.sort((a, b) => a.start - b.start || b.end - a.end).filter(({ start, end }) => start >= reached && (reached = end));
  }

  /**
   * @param {Element} parent
   * @returns {Match[]}
   */
  within(parent) {
    const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
    const matches = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement?.closest("a, button, code, textarea")) continue;
      for (const { entry, start, end } of this.inText(node.textContent ?? "")) {
        const range = new Range();
        range.setStart(node, start);
        range.setEnd(node, end);
        matches.push({ entry, range });
      }
    }
    return matches;
  }
}

/**
 * The match that is nearest to a point, within `reach` pixels, and where it is drawn.
 * @type {(matches: Match[], point: {clientX: number, clientY: number}, reach: number) => {entry: Entry, box: DOMRect} | undefined}
 */
export function nearest(matches, { clientX: x, clientY: y }, reach) {
  let best;
  for (const { entry, range } of matches) {
    for (const box of range.getClientRects()) {
      const distance = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
      if (box.width && distance < reach) [best, reach] = [{ entry, box }, distance];
    }
  }
  return best;
}
