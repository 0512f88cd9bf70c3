// Whose data the figures show: a subject of the visitor's file, any pinned one, or the example.
import * as Live from "../page/live.js";
import { say } from "../page/notices.js";
import * as State from "../page/state.js";
import { lesson } from "../page/state.js";
import { $, $$, element, pick, root } from "../view/dom.js";
import * as Fit from "./fit-results.js";
import { uploadSettings } from "./recipe-form.js";
import * as Transport from "./transport.js";

const FROM_FIT = "dopascope-fitted";

/** @typedef {{file: string, subjects: Subject[], form: FormData} | null} Opened */
/** @type {Opened} */
let opened = null;
/** Subjects are remembered by name, which outlasts reading the file again. */
let [shown, pinned, pin] = ["", "", ""];
/** Whether a file is named, and whether the last figures to arrive were those of the data named. */
let [named, arrived] = [false, true];

/** @param {string} name */
const numberOf = (name) => Math.max(opened?.subjects.findIndex((subject) => subject.name === name) ?? 0, 0);
export const current = () => numberOf(shown);

/** The pinned subject travels too, if it is another. */
function inUse() {
  const numbers = new Set([current(), numberOf(State.get("pin") ? pinned : shown)]);
  return opened ? [...numbers].map((number) => /** @type {Subject} */ (opened?.subjects[number])) : [];
}

export function start() {
  syncFromFit();
  State.subscribe(() => {
    if (State.get("pin") !== pin) [pin, pinned] = [State.get("pin"), shown];
    if (arrived && Live.isCurrent() && (opened || !named)) root.classList.remove("unread");
  });
}

/** @type {Values} The values that a fit last set. The address outlasts a reload, so this must too. */
let fromFit = {};

/** @param {Values} [values] to keep, in place of those kept before */
function syncFromFit(values) {
  try {
    if (values) sessionStorage.setItem(FROM_FIT, JSON.stringify((fromFit = values)));
    else fromFit = JSON.parse(sessionStorage.getItem(FROM_FIT) ?? "{}");
  } catch {
    fromFit = values ?? {}; // Storage is blocked.
  }
}

/** Values that were fitted to one recording, or one subject, mean nothing for another. Those set by hand stay. */
export function unfit() {
  const keys = uploadSettings().fittedKeys.filter((key) => State.get(key) === fromFit[key]);
  // The stored copy stays: leaving the page closes the file, but its address keeps these values.
  fromFit = {};
  State.set(pick(lesson.defaults, keys));
}

/**
 * @param {Opened} recording null if there is none, or it is not read yet
 * @param {boolean} isNamed whether the page names a file
 */
export function open(recording, isNamed) {
  Transport.forget(inUse());
  const changesSource = Boolean(opened) !== Boolean(recording) || opened?.file !== recording?.file;
  [opened, named] = [recording, isNamed];
  if (changesSource) {
    arrived = false;
    // These may name the last file.
    $$("#export-caveat, #share-caveat").forEach((each) => each.replaceChildren());
    say("copied", "");
  }
  if (!arrived || (named && !opened)) root.classList.add("unread");
  root.classList.toggle("own-data", named);
  for (const key of uploadSettings().exampleKeys) $(`[data-param="${key}"]`)?.classList.toggle("unused", named);
  const subjects = recording?.subjects ?? [];
  $("#upload-subjects").replaceChildren(...subjects.map(({ name }, number) => element("button", { onclick: () => select(number) }, name)));
  $("#upload-subjects").hidden = subjects.length < 2;
  if (recording && !subjects.some(({ name }) => name === pinned)) State.set({ pin: "" });
  select(current());
}

/** @param {number} number */
export function select(number) {
  const source = opened;
  if (source) shown = source.subjects[number].name;
  [...$("#upload-subjects").children].forEach((each, place) => (each.ariaPressed = String(place === number)));
  const fitted = Fit.valuesFor(number);
  if (fitted) (syncFromFit(fitted), State.set(fitted));
  else if (Fit.exist()) unfit();

  /** @type {import("../page/live.js").Transport} */
  async function transport(kind, query, signal) {
    if (!source) return Live.ask(kind, query, signal).finally(() => (arrived ||= !opened));
    if (kind !== "live") return Transport.download(`${number}/${kind}?${query}`, source.form, signal);
    const response = await Transport.draw(inUse(), query, signal);
    arrived ||= response.ok && source === opened;
    return response;
  }
  const subject = shown === "all" ? "" : shown;
  Live.useTransport(transport, source && { file: source.file, subject });
}
