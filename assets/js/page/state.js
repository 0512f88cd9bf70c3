// The one truth about the view: every key with its value as a link spells it, and what was last drawn.
import { element, embedded, pick } from "../view/dom.js";
import { small } from "../view/screen.js";

// These change nothing that the server draws.
const LOCAL = ["trial", "present", "stage", "theme"];

/** @type {Lesson} */
export let lesson = embedded("lesson");
/** @type {{values: Values, notices: string[]}} */
export let opening = embedded("opening");

/** What the visitor asked for, the latest change last. */
let wanted = { ...opening.values };
/** The last values known to be valid, which a refused one falls back to. */
let valid = { ...wanted };
/**
 * What the server used in place of a value, with that value. Keeping both lets a time return to
 * its place when the step that displaced it does.
 * @type {Record<string, {asked: string, used: string}>}
 */
let snapped = {};
/** @type {Map<string, {text: string, message: string}>} Refused values, until their keys are set again. */
export const mistakes = new Map();
/** @type {(Drawn & {body: ArrayBuffer}) | null} */
export let drawn = null;
/** @type {boolean | undefined} Asking takes a phone some time, and it seldom needs to know. */
let webGL;

/** @type {(() => void)[]} */
const listeners = [];
/** @param {() => void} listener is called after every change */
export const subscribe = (listener) => listeners.push(listener);
export const notify = () => listeners.forEach((listener) => listener());

export function hasWebGL() {
  if (webGL !== undefined) return webGL;
  const context = element("canvas").getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return (webGL = Boolean(context));
}

export function checkWebGL() {
  webGL = undefined;
  notify();
}

/** @param {Document} page another lesson's, which has just taken this one's place */
export function enter(page) {
  [lesson, opening, drawn] = [embedded("lesson", page), embedded("opening", page), null];
  [wanted, valid, snapped] = [{ ...opening.values }, { ...opening.values }, {}];
  mistakes.clear();
}

/** @param {string} key */
export const get = (key) => (snapped[key]?.asked === wanted[key] ? snapped[key]?.used : wanted[key]);
/** @param {string} key */
export const isValid = (key) => valid[key] === wanted[key];
export const preset = () => lesson.presets.find(({ key }) => key === wanted.preset);

/** @type {DeckOnShow | null} */
export let deck = null;
/** The end of the address that names or holds the deck. It is known before the deck is. */
export let fragment = "";

/** @type {(next: DeckOnShow | null, named: string) => void} */
export function useDeck(next, named) {
  [deck, fragment] = [next, named];
}

/** The deck's slide that is open, if any. */
export function slide() {
  const open = deck?.slides[Number(wanted.slide) - 1];
  return open && [lesson.slug, ""].includes(open.lesson) ? open : undefined;
}

/** The settings that this view started from. */
export const origin = () => (slide() ?? preset())?.values;
export const presenting = () => wanted.present === "true";
export const trial = () => (wanted.trial ? Number(wanted.trial) : null);

/** How much of the run shows. The dashboard always shows all of it. */
export const stage = () => /** @type {Stage} */ (presenting() ? wanted.stage || "question" : "answer");

export function plot() {
  const solid = wanted.plot === "surface" || (wanted.plot === "auto" && !small.matches);
  return solid && hasWebGL() ? "surface" : "heatmap";
}

export const showsOnePanel = () => presenting() || small.matches;
export const focus = () => wanted.focus || (showsOnePanel() ? preset()?.panel || lesson.mainPanel : "");
const ownTimeline = () => lesson.panels.find((panel) => panel.ownTimeline && panel.name === focus());

/** @param {Values} changes */
export function set(changes) {
  const followed = ownTimeline();
  for (const key in changes) {
    delete wanted[key];
    wanted[key] = changes[key];
    mistakes.delete(key);
  }
  // A place on one timeline means nothing on another.
  if (followed !== ownTimeline()) wanted.trial = changes.trial ?? "";
  notify();
}

/** @param {Values} values every key, known to be valid */
export function replace(values) {
  [wanted, valid, snapped] = [{ ...values }, { ...values }, {}];
  mistakes.clear();
  notify();
}

/** @returns {Values} */
export const request = () => ({ ...wanted, ...pick(lesson.defaults, LOCAL), plot: plot(), focus: focus() });

/** @type {(asked: Values, response: Drawn, body: ArrayBuffer) => void} */
export function accept(asked, response, body) {
  valid = { ...asked, ...response.clicked };
  snapped = Object.fromEntries(Object.entries(response.snapped).map(([key, used]) => [key, { asked: valid[key], used }]));
  drawn = { ...response, body };
  set(response.clicked);
}

/**
 * Falls back from the value that the server refused, so that everything else still works.
 * False if no change is to blame.
 * @type {(asked: Values, key: string | undefined, message: string) => boolean}
 */
export function refuse(asked, key, message) {
  const changed = Object.keys(asked).filter(
    (each) => asked[each] !== valid[each] && ![...LOCAL, "plot", "focus", "preset"].includes(each),
  );
  // A rule about two keys may name the one that did not move.
  const culprit = changed.find((each) => each === key) ?? changed.findLast((each) => each !== "pin") ?? changed[0];
  if (!culprit) return false;
  const pinned = new URLSearchParams(wanted.pin);
  // It was pinned while its refusal was on the way.
  if (pinned.get(culprit) === asked[culprit]) wanted.pin = queryOf({ ...Object.fromEntries(pinned), [culprit]: valid[culprit] });
  if (wanted[culprit] === asked[culprit]) {
    wanted[culprit] = valid[culprit];
    mistakes.set(culprit, { text: asked[culprit], message });
  }
  notify();
  return true;
}

/**
 * Every parameter, and the view keys that are not at their defaults, in the lesson's order.
 * @param {Values} values
 */
export function queryOf(values) {
  const keys = Object.keys(lesson.defaults).filter(
    (key) => key in values && (lesson.parameters.includes(key) || values[key] !== lesson.defaults[key]),
  );
  return encode(pick(values, keys));
}

/** @param {Values} values */
export const encode = (values) => String(new URLSearchParams(values)).replace(/%2C/g, ",").replace(/%3A/g, ":");

/** @param {string[]} keys */
const inUse = (keys) => Object.fromEntries(keys.map((key) => [key, get(key)]));
export const parameters = () => queryOf(inUse(lesson.parameters));

/** @type {(query: string, known: Values) => [string, string][]} */
const news = (query, known) => [...new URLSearchParams(query)].filter(([key, value]) => value !== known[key]);

/**
 * A short link, which links.py describes. Its pin holds what sets that run apart, and at least something.
 * @param {Values} changes
 */
export function link(changes = {}) {
  const values = { ...inUse(Object.keys(wanted)), ...changes };
  if (values.pin) values.pin = encode(Object.fromEntries(news(values.pin, values))) || encode(pick(values, lesson.parameters.slice(-1)));
  const query = encode({ v: "2", ...Object.fromEntries(news(queryOf(values), lesson.understood)) });
  return new URL(`${lesson.slug}?${query}`, location.href).href + (values.slide || !deck ? fragment : "");
}

/**
 * What each chosen theory takes for a parameter that is left blank.
 * @param {string} key
 */
export function ifBlank(key) {
  const { if_blank: own, applies_when: rules } = lesson.fields[key] ?? {};
  const choosers = Object.keys(rules ?? {}).flatMap((names) => names.split("|"));
  return [...new Set(choosers.flatMap((chooser) => own?.[get(chooser)] ?? []))];
}
