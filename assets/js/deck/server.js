// What the server does for a deck. It keeps none of it.
import { fetchWhenFree } from "../page/busy.js";

const BUSY_RETRY_MS = [500, 1000, 2000, 4000];

/** The server's reasons for refusing a deck. Any other error may pass. */
export class Mistakes extends Error {}

/** @type {(path: string, how?: RequestInit) => Promise<Response>} */
async function ask(path, how) {
  const response = await fetchWhenFree(path, how, BUSY_RETRY_MS).catch(() => null);
  if (!response) throw new Error("The server cannot be reached.");
  if (response.ok) return response;
  const { error = `The server answered with status ${response.status}.` } = await response.json().catch(() => ({}));
  throw new (response.status < 500 ? Mistakes : Error)(error);
}

/** @type {(path: string, content: DeckDocument) => Promise<Response>} */
const send = (path, content) => ask(path, { method: "POST", body: JSON.stringify(content), headers: { "Content-Type": "application/json" } });

/** @returns {Promise<{name: string, title: string, slides: number}[]>} */
export const list = async () => (await ask("api/decks")).json();

/**
 * @param {string} fragment `#deck=NAME` or `#slides=PACKED`
 * @returns {Promise<Deck>}
 */
export async function ofFragment(fragment) {
  const [, kind, body] = fragment.match(/^#(\w+)=(.*)/) ?? [];
  if (kind === "deck") return (await ask(`api/decks/${encodeURIComponent(body) || "-"}`)).json();
  // Mail programs take a bracket or a full stop after a link for part of it.
  return (await ask("api/deck?packed", { method: "POST", body: body.match(/^[\w-]*/)?.[0] })).json();
}

/** @type {(content: DeckDocument) => Promise<Deck>} */
export const ofDocument = async (content) => (await send("api/deck", content)).json();

/**
 * With its doubts, for which the server runs every slide.
 * @type {(content: DeckDocument) => Promise<Deck>}
 */
export const checked = async (content) => (await send("api/deck?check", content)).json();

/**
 * Of a file far past the limit, no more is sent than shows it to be so.
 * @type {(file: File) => Promise<Deck>}
 */
export const ofFile = async (file) => (await ask("api/deck?check", { method: "POST", body: await file.slice(0, 400_000).arrayBuffer() })).json();

/** @type {(content: DeckDocument, form: string) => Promise<Blob>} */
export const exported = async (content, form) => (await send(`api/deck/${form}`, content)).blob();

/** @type {(entry: Entry) => Promise<SlideChoices>} */
export const choices = async ({ lesson, values, panel, controls, free, exercise }) =>
  (await send("api/deck/choices", { version: 2, preset: [{ name: "", lesson, values, panel, controls, free, exercise }] })).json();
