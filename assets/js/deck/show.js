// A deck on the page: it opens the slides, and stands in for the list of experiments.
import * as Fields from "../page/fields.js";
import { go } from "../page/navigation.js";
import { say } from "../page/notices.js";
import * as Slides from "../page/slides.js";
import * as State from "../page/state.js";
import { lesson } from "../page/state.js";
import { $, element, root, setText } from "../view/dom.js";
import * as Panels from "../view/panels.js";
import * as Server from "./server.js";
import { wordsOf } from "./words.js";

// A longer link makes a code too dense for the back of a hall.
const LONGEST_CODE = 600;
const LEAVE = "leave";

/** @type {Deck} */
let deck;
/** @type {Slide | undefined} The slide that the page's parts were last made for. */
let shown;

const menu = element("select", { id: "slide-menu", ariaLabel: "Slide", onchange: chosen });
const onward = element("button", { id: "onward", className: "primary", onclick: goOn });
const notes = element("aside", { id: "notes", className: "prose card", ariaLabel: "Speaker's notes", hidden: true });

const place = () => Number(State.get("slide"));
const isLast = () => place() === deck.slides.length;

/** Opens the deck that the address names. */
export async function arrive() {
  const { fragment } = State;
  try {
    const arrived = await Server.ofFragment(fragment);
    if (fragment !== State.fragment) return;
    if (!arrived.slides.length) throw new Server.Mistakes("It has no slides.");
    adopt(arrived, fragment);
    // A slide's own link says how it stood, and a bare one starts the deck.
    if (State.slide()) Slides.start();
    else open(place() || 1, { present: "true" });
  } catch (error) {
    const final = error instanceof Server.Mistakes;
    if (final) State.useDeck(null, "");
    State.set(final ? { slide: "" } : {});
    const action = final ? undefined : { label: "Try again", run: () => (say("deck", ""), arrive()) };
    say("deck", ["The deck could not be opened.", /** @type {Error} */ (error).message], { tone: "error", action });
  }
  root.classList.remove("deck-awaited");
  State.notify();
}

/** @type {(next: Deck, fragment: string) => void} */
function adopt(next, fragment) {
  deck = next;
  const options = deck.slides.map(({ name }, i) => new Option(`${i + 1}/${deck.slides.length} ${name}`, String(i + 1)));
  menu.replaceChildren(element("optgroup", { label: deck.document.title }, ...options), new Option("Leave the deck", LEAVE));
  State.useDeck({ ...deck, open, show, words: wordsOf, link, linkForCode, toggleNotes }, fragment);
}

/** @type {(next: Deck, number: number, style?: Values) => void} */
export function present(next, number, style) {
  const name = State.deck?.packed === next.packed && State.fragment;
  adopt(next, name || `#slides=${next.packed}`);
  open(Math.min(number, next.slides.length), style);
}

/** @type {(number: number, style?: Values) => void} */
function open(number, style = {}) {
  const slide = deck.slides[number - 1];
  if (!slide) return number > 0 && !State.slide() ? open(1, style) : undefined;
  const values = { ...slide.values, ...style, slide: String(number) };
  scrollTo(0, 0);
  if (!slide.lesson || slide.lesson === lesson.slug) return Slides.open({ pin: "", focus: "", ...values });
  const address = new URL(Slides.inStyle(slide.lesson));
  for (const [key, value] of Object.entries(values)) address.searchParams.set(key, value);
  go(address.href + State.fragment);
}

function chosen() {
  if (menu.value === LEAVE) leave();
  else open(Number(menu.value));
  // The clicker's keys would otherwise change the choice.
  if (State.presenting()) menu.blur();
}

function leave() {
  const text = !State.slide()?.lesson;
  Slides.present(false);
  if (text) Slides.open({ ...lesson.presets[0].values, focus: "" });
  else State.set({ slide: "" });
}

/** An exercise shows its own answer, once it has been tried. */
const nextStep = () => (State.slide()?.exercise ? "next" : Slides.nextStep());

function goOn() {
  if (nextStep() !== "next") Slides.forward();
  else if (isLast()) leave();
  else Slides.walk(1);
}

function toggleNotes() {
  notes.hidden = !notes.hidden;
}

/** Called after every change of the settings or the stage, before the words are written. */
function show() {
  const slide = State.slide();
  root.classList.toggle("in-deck", Boolean(slide));
  root.classList.toggle("text-slide", slide?.lesson === "");
  root.classList.toggle("revealed", State.get("stage") === "answer");
  if (slide !== shown || (slide && !menu.isConnected)) furnish((shown = slide));
  if (!slide) return;
  const play = State.drawn && !Panels.canPlay() ? "Show result" : "Play";
  setText(onward, { play, answer: "Show answer", next: isLast() ? "Finish" : "Next" }[nextStep()]);
  const { html, departure } = wordsOf(slide);
  notes.innerHTML = html.notes || "<p>This slide has no notes.</p>";
  // The words keep their room when they are withdrawn, so that the figure holds still.
  if (departure && $("#question").textContent) $("#page").style.setProperty("--said", `${$("#question").offsetHeight}px`);
}

/** @param {Slide | undefined} slide */
function furnish(slide) {
  $("#page").style.removeProperty("--said");
  if (slide?.exercise || $("#exercise")) import("../learn/exercise.js").then((exercise) => slide === shown && exercise.show(slide ?? null));
  if (!slide) return [menu, onward, notes].forEach((part) => part.remove());
  menu.value = String(place());
  // An editor cannot be measured while a slide of text hides it.
  Fields.fit();
  if (!menu.isConnected) {
    $("[data-action=previous]").after(menu);
    $("[data-action=reveal]").before(onward);
    $("#page").append(notes);
  }
}

/** A mounted deck's slide has a short address, with only what has been changed on it. */
function link() {
  const name = State.fragment.match(/^#deck=(.*)/)?.[1];
  if (!name) return State.link();
  const own = { ...lesson.defaults, ...State.slide()?.values, present: "true", slide: String(place()) };
  const short = new URL(State.link()).searchParams;
  const changes = Object.entries(own).filter(([key, value]) => State.get(key) !== value);
  const query = State.encode(Object.fromEntries(changes.map(([key]) => [key, short.get(key) ?? State.get(key)])));
  return new URL(`deck/${name}/${place()}${query && "?"}${query}`, location.href).href;
}

async function linkForCode() {
  const whole = link();
  if (whole.length <= LONGEST_CODE || State.fragment.startsWith("#deck=")) return { link: whole, note: "" };
  const entry = { ...deck.document.preset[place() - 1], notes: "" };
  const { packed } = await Server.ofDocument({ ...deck.document, preset: [entry] });
  const note = "The code opens this slide alone, since the deck is too long for one. “Copy link” has all of it.";
  return { link: `${State.link({ slide: "1" }).split("#")[0]}#slides=${packed}`, note };
}
