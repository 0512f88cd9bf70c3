// A lesson's guide and glossary, fetched once.
import { element } from "../view/dom.js";

/**
 * @typedef {{name: string, html: string}} Entry
 * @typedef {Entry & {symbols: string[], words: string[], aliases: string[], only: string[]}} Term
 * @typedef {{guide: string, terms: Term[], elsewhere: Term[], settings: Record<string, Entry & {symbol: string, options: Values}>}} Material
 */

/** @type {Map<string, Json>} */
const fetched = new Map();

/**
 * A request that fails is made again the next time.
 * @param {string} path
 * @returns {Promise<Json>}
 */
export async function once(path) {
  if (!fetched.has(path)) {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
    fetched.set(path, await response.json());
  }
  return fetched.get(path);
}

/** @type {(slug: string) => Promise<Material>} */
export const of = (slug) => once(`api/${slug}/guide`);

/** @param {string} html from the server's renderer, which lets no markup of a user's through */
export const prose = (html) => element("div", { className: "reading", innerHTML: html });
