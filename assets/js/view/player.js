// Play, pause, step and scrub. Every frame is already in the browser.
import { $, element, setText } from "./dom.js";

const WHOLE_TIMELINE_SECONDS = 8;
const NONE = { frames: 1, unit: "", first: 1, start: null, speed: null };

/** @type {Timeline} */
let timeline = NONE;
/** @type {number | null} The position that the visitor chose, or null for wherever the lesson opens. */
let chosen = null;
// On a slide's question, nothing has happened yet.
let waiting = false;
let clock = 0;
/** @type {{moved: (position: number) => void, toggle?: () => void}} */
let owner;

const playButton = button("play", "Play", () => (owner.toggle ?? toggle)());
const scrubber = element("input", { type: "range", oninput: () => jump(scrubber.valueAsNumber) });
const counter = element("input", {
  type: "number",
  inputMode: "numeric",
  placeholder: "–",
  oninput: () => counter.value && jump(Math.round(counter.valueAsNumber)),
  onblur: () => describe(),
  onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && counter.blur(),
});
const [unit, total] = [element("span"), element("span")];

const last = () => timeline.first + timeline.frames - 1;
/** @param {number} number */
const clamp = (number) => Math.max(timeline.first, Math.min(number, last()));
export const position = () => (waiting ? timeline.first : clamp(chosen ?? timeline.start ?? last()));
export const frame = () => position() - timeline.first;
export const isAtEnd = () => position() === last();
export const isPlaying = () => clock !== 0;

/** @type {(name: string, title: string, onclick: () => void) => HTMLButtonElement} */
function button(name, title, onclick) {
  return element("button", { className: `icon ${name}`, ariaLabel: title, title, onclick });
}

/** @param {typeof owner} given is told of each move, and may take over the play button */
export function start(given) {
  owner = given;
  $("#player").dataset.param = "trial";
  $("#player").replaceChildren(
    button("back", "Step back", () => step(-1)),
    playButton,
    button("forward", "Step forward", () => step(1)),
    element("label", {}, unit, counter, total),
    scrubber,
  );
  timeline = NONE;
}

/** @param {Timeline | null} next */
export function load(next) {
  timeline = next ?? NONE;
  $("#player").classList.toggle("still", !next);
  if (!next) pause();
  describe();
}

/**
 * Stand at a position without telling the owner; with `before`, stand before the first.
 * @param {number | null} number
 */
export function place(number, before = false) {
  [chosen, waiting] = [number, before];
  describe();
}

function describe() {
  for (const input of [scrubber, counter]) Object.assign(input, { min: timeline.first, max: last(), ariaLabel: timeline.unit });
  scrubber.value = String(position());
  // A number that is being typed may be on its way to a valid one, unless it is too large already.
  const typing = counter === document.activeElement && !isPlaying() && !(counter.valueAsNumber > last());
  if (!typing) counter.value = waiting ? "" : String(position());
  setText(unit, timeline.unit);
  setText(total, `of ${last()}`);
}

/** @param {number} number */
function move(number) {
  place(clamp(number));
  owner.moved(position());
}

/** @param {number} number */
export function jump(number) {
  pause();
  move(number);
}

/** @param {number} by */
export function step(by) {
  if (timeline !== NONE && !(waiting && by < 0)) jump(waiting ? timeline.first : position() + by);
}

/** @param {number} until a position to stop at, if it lies ahead */
export function toggle(until = Infinity) {
  if (isPlaying() || timeline === NONE) return pause();
  const from = isAtEnd() ? timeline.first : position();
  const end = waiting || until > from ? until : Infinity;
  const speed = timeline.speed ?? Math.max(timeline.frames / WHOLE_TIMELINE_SECONDS, 3);
  const began = performance.now();
  const tick = () => {
    const due = from + Math.floor(((performance.now() - began) / 1000) * speed);
    clock = requestAnimationFrame(tick);
    if (due >= clamp(end)) jump(end);
    else if (waiting || due !== position()) move(due);
  };
  label("Pause");
  tick();
}

export function pause() {
  if (!isPlaying()) return;
  cancelAnimationFrame(clock);
  clock = 0;
  label("Play");
  owner.moved(position());
}

/** @param {string} action */
function label(action) {
  Object.assign(playButton, { ariaLabel: action, title: action });
  playButton.classList.toggle("pause", action === "Pause");
}
