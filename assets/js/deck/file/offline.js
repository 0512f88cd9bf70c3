// An exported deck, presented with no server: question, play, answer, next slide.
import { $, element, root, setText } from "../../view/dom.js";
import * as Keyboard from "../../view/keyboard.js";
import * as Panels from "../../view/panels.js";
import * as Player from "../../view/player.js";
import { drawnFrom, panel, saved, settingsOf } from "./saved.js";

const { slides } = saved;
let [place, stage] = [0, /** @type {Stage} */ ("question")];
/** @type {Drawn | undefined} */
let drawn;
let hasWebGL = Boolean(element("canvas").getContext("webgl"));

/** @type {(id: string, className?: string) => HTMLElement} */
const part = (id, className = "prose") => element("div", { id, className });
/** @type {(action: string, ariaLabel: string, by: number) => HTMLElement} */
function arrow(action, ariaLabel, by) {
  const made = element("button", { className: "icon", ariaLabel, onclick: () => open(place + by) });
  made.dataset.action = action;
  return made;
}
const options = slides.map(({ name }, i) => new Option(`${i + 1}/${slides.length} ${name}`));
const menu = element("select", { id: "slide-menu", ariaLabel: "Slide", onchange: () => (open(menu.selectedIndex), menu.blur()) }, ...options);
const onward = element("button", { id: "onward", className: "primary", onclick: forward });
const chooser = element("div", { className: "chooser" }, arrow("previous", "Previous slide", -1), menu, arrow("next", "Next slide", 1));
const notes = Object.assign(part("notes", "prose card"), { hidden: true });
const experiment = element("section", { className: "experiment" }, chooser, part("question"), onward, part("answer"), part("about"));
const controls = element("section", { className: "controls" }, part("player", ""), part("settings", ""));
const main = element("main", {}, element("div", { id: "panels" }, panel));
document.body.append(element("div", { id: "page" }, element("aside", { className: "side" }, experiment, controls), main, notes));
root.classList.add("present", "in-deck");

const keyTrial = () => (slides[place].trial ? Number(slides[place].trial) : null);

function nextStep() {
  if (stage === "answer") return "next";
  if (slides[place].flat) return stage === "question" ? "play" : "answer";
  return slides[place].html.answer ? "answer" : "next";
}

/** @param {number} number */
function open(number) {
  const slide = slides[number];
  if (!slide) return;
  Player.pause();
  menu.selectedIndex = place = number;
  history.replaceState(null, "", `#${place + 1}`);
  root.classList.toggle("text-slide", !slide.flat);
  const { text, question } = slide.html;
  const heading = slide.flat && (text || question) ? "" : element(slide.flat ? "p" : "h2", {}, slide.name).outerHTML;
  $("#question").innerHTML = `${heading}${text ? `<div class="lead">${text}</div>` : ""}${question ?? ""}`;
  notes.innerHTML = slide.html.notes || "<p>This slide has no notes.</p>";
  Panels.resetViewpoints();
  drawn = slide.flat ? drawnFrom((hasWebGL && slide.solid) || slide.flat) : undefined;
  if (drawn) Panels.load(drawn);
  else Player.load(null);
  enter("question");
}

/** @param {Stage} next */
function enter(next) {
  if (next !== "play") Player.pause();
  stage = next;
  if (stage !== "play") Player.place(keyTrial(), stage === "question");
  root.classList.toggle("revealed", stage === "answer");
  for (const key of ["answer", "about"]) $(`#${key}`).innerHTML = (stage === "answer" && slides[place].html[key]) || "";
  setText($("#settings"), settingsOf(slides[place], drawn, stage === "answer"));
  setText(onward, { play: Panels.canPlay() ? "Play" : "Show result", answer: "Show answer", next: "Next" }[nextStep()]);
  onward.disabled = nextStep() === "next" && place === slides.length - 1;
  Panels.show(stage);
}

function play() {
  if (!slides[place].flat) forward();
  else if (stage === "question" && !Panels.canPlay()) Player.jump(Infinity);
  else Player.toggle((stage !== "answer" && keyTrial()) || Infinity);
}

const reveal = () => enter(stage === "answer" ? "question" : "answer");

function forward() {
  ({ play, answer: reveal, next: () => open(place + 1) })[nextStep()]();
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  " ": play,
  ArrowLeft: () => Player.step(-1),
  ArrowRight: () => Player.step(1),
  PageDown: forward,
  PageUp: () => (stage === "question" ? open(place - 1) : enter("question")),
  a: reveal,
  b: reveal,
  ".": reveal,
  n: () => (notes.hidden = !notes.hidden),
};

Panels.start(() => ((hasWebGL = false), open(place)));
Player.start({ moved: () => (stage === "question" ? enter("play") : Panels.show(stage)), toggle: play });
Keyboard.listen((key) => KEYS[key]);
const asked = Number(location.hash.slice(1)) - 1;
open(asked in slides ? asked : 0);
