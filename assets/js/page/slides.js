// Presets, and the walk through the lecture: question, play, answer, next slide.
import * as Panels from "../view/panels.js";
import * as Player from "../view/player.js";
import * as Fields from "./fields.js";
import * as Live from "./live.js";
import { go } from "./navigation.js";
import * as State from "./state.js";
import { lesson } from "./state.js";

// These belong to the visitor, unless the last experiment set them.
const KEPT = ["present", "theme", "plot", "pin"];

/** The trial that a slide plays to and shows its answer at; none is the end. */
let keyTrial = "";

/** On each lesson's page. */
export function start() {
  keyTrial = (State.stage() === "play" ? State.origin()?.trial : State.get("trial")) ?? "";
}

/** @param {Values} values */
export function open(values) {
  const kept = KEPT.concat(State.presenting() ? [] : ["focus"]).filter((key) => State.origin()?.[key] !== State.get(key));
  const opened = { ...lesson.defaults, ...Object.fromEntries(kept.map((key) => [key, State.get(key)])), ...values };
  keyTrial = opened.trial;
  Player.pause();
  Fields.abandon();
  Panels.resetViewpoints();
  State.replace(opened);
}

/** @param {string} key */
export function choose(key) {
  const preset = lesson.presets.find((each) => each.key === key) ?? lesson.presets[0];
  // Another experiment opens on its own panel, where only one shows.
  open(key === State.get("preset") || !State.showsOnePanel() ? preset.values : { focus: "", ...preset.values });
}

export const reset = () => (State.slide() ? walk(0) : choose(State.get("preset")));

/** @param {number} by */
export function walk(by) {
  if (State.slide()) return State.deck?.open(Number(State.get("slide")) + by);
  const current = State.preset();
  const group = lesson.presets.filter(({ extra }) => extra === Boolean(current?.extra));
  const next = group[current ? group.indexOf(current) + by : 0];
  // A new slide starts clean.
  if (next) return open(State.showsOnePanel() ? { pin: "", focus: "", ...next.values } : next.values);
  const neighbour = by > 0 ? lesson.after : lesson.before;
  if (neighbour) go(inStyle(neighbour));
}

/**
 * A link within the course keeps the theme and the slide view.
 * @param {string} link
 */
export function inStyle(link) {
  const address = new URL(link, location.href);
  for (const key of ["theme", "present"]) {
    if (State.get(key) !== lesson.defaults[key]) address.searchParams.set(key, State.get(key));
  }
  return address.href;
}

/** @param {number} trial where the player has moved to */
export const moved = (trial) => State.set({ trial: String(trial), ...(State.stage() === "question" && { stage: "play" }) });

const isText = () => State.slide()?.lesson === "";

export async function play() {
  if (isText()) return forward();
  if (State.stage() !== "question") return Player.toggle(State.stage() === "play" ? Number(keyTrial || Infinity) : Infinity);
  if (!Live.isCurrent()) {
    // The key counts at once, though this slide's run has yet to arrive.
    const asked = State.origin();
    State.set({ stage: "play", trial: "0" });
    await Live.settled();
    if (State.stage() !== "play" || State.origin() !== asked) return;
  }
  if (Panels.canPlay()) Player.toggle(Number(keyTrial || Infinity));
  else Player.jump(Infinity);
}

export function reveal() {
  const stage = State.get("stage") === "answer" ? "" : "answer";
  if (State.presenting()) Player.pause();
  State.set(State.presenting() ? { stage, trial: keyTrial } : { stage });
}

/** @returns {"play" | "answer" | "next"} What the clicker's forward key does now. */
export function nextStep() {
  if (isText()) return State.slide()?.html.answer && State.get("stage") !== "answer" ? "answer" : "next";
  return /** @type {const} */ ({ question: "play", play: "answer", answer: "next" })[State.stage()];
}

/** @type {() => unknown} */
export const forward = () => ({ play, answer: reveal, next: () => walk(1) })[nextStep()]();

export function backward() {
  if (State.stage() === "question") return walk(-1);
  Player.pause();
  State.set({ stage: "", trial: keyTrial });
}

/** @param {boolean} on */
export function present(on) {
  Player.pause();
  if (on) keyTrial = State.get("trial");
  State.set({ present: String(on), stage: State.get("stage") === "answer" ? "answer" : "" });
}
