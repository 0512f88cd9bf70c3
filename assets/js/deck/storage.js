// The visitor's own decks, kept in this browser. Each has a key of its own, so tabs cannot undo one another.
const PREFIX = "dopascope.deck.";
const UNTITLED = "My deck";

/** @typedef {{id: string, document: DeckDocument, used: number, packed?: string}} Draft */

/** @returns {Draft[]} The one last used comes first. */
export function all() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => read(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.used - a.used);
  } catch {
    return [];
  }
}

/** @type {(id: string) => Draft | undefined} */
export function read(id) {
  try {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id) ?? "");
    return Array.isArray(draft.document.preset) ? { ...draft, id } : undefined;
  } catch {
    return undefined;
  }
}

/** @type {(content?: DeckDocument) => Draft} */
export const create = (content = { version: 2, title: UNTITLED, preset: [] }) => ({
  id: Date.now().toString(36) + Math.random().toString(36).slice(2, 6),
  document: content,
  used: Date.now(),
});

/**
 * False if the browser will not keep it.
 * @param {Draft} draft
 */
export function keep(draft) {
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify({ ...draft, used: Date.now() }));
    return true;
  } catch {
    return false;
  }
}

/** @param {Draft} draft */
export const forget = (draft) => read(draft.id) && localStorage.removeItem(PREFIX + draft.id);

/** @param {Draft} draft It goes by the stored copy, which another page may have filled. */
export function forgetIfBlank(draft) {
  const stored = read(draft.id)?.document;
  if (stored?.title === UNTITLED && !stored.preset.length) forget(draft);
}
