// Small helpers for the document. Text is always set as text, never parsed as markup.

/** @type {<T extends Element = HTMLElement>(selector: string, root?: ParentNode) => T} */
export const $ = (selector, root = document) => /** @type {any} */ (root.querySelector(selector));

/** @type {<T extends Element = HTMLElement>(selector: string, root?: ParentNode) => T[]} */
export const $$ = (selector, root = document) => /** @type {any} */ ([...root.querySelectorAll(selector)]);

export const root = document.documentElement;

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Writing the same text again would make the browser lay the page out again.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @template T, U
 * @param {Record<string, T>} object
 * @param {(value: T, key: string) => U} change
 */
export function mapValues(object, change) {
  /** @type {Record<string, U>} */
  const mapped = {};
  for (const key in object) mapped[key] = change(object[key], key);
  return mapped;
}

/**
 * @param {() => unknown} action
 * @param {number} milliseconds
 */
export function debounced(action, milliseconds) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** @type {<T>(values: Record<string, T>, keys: string[]) => Record<string, T>} */
export const pick = (values, keys) => Object.fromEntries(keys.map((key) => [key, values[key]]));

/** @param {Json} value */
export const isRecord = (value) => value?.constructor === Object;

/** @type {(id: string, page?: Document) => Json} */
export const embedded = (id, page = document) => JSON.parse($(`#${id}`, page).textContent ?? "");

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Whether a click on a link asks for another tab or window.
 * @param {MouseEvent} click
 */
export const opensElsewhere = ({ ctrlKey, metaKey, shiftKey, altKey }) => ctrlKey || metaKey || shiftKey || altKey;
