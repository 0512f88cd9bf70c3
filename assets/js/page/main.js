// Starts the page, and shows the state after every change.
import { $, $$, debounced, root, setText, sleep } from "../view/dom.js";
import * as Look from "../view/look.js";
import * as Panels from "../view/panels.js";
import * as Player from "../view/player.js";
import { small, upright } from "../view/screen.js";
import * as Actions from "./actions.js";
import * as Controls from "./controls.js";
import * as Fields from "./fields.js";
import * as Live from "./live.js";
import * as Navigation from "./navigation.js";
import { say } from "./notices.js";
import * as Slides from "./slides.js";
import * as State from "./state.js";
import { lesson } from "./state.js";
import * as Widgets from "./widgets.js";
import * as Words from "./words.js";

const WIDGETS_WAIT_MS = 6000;

// Replacing keeps Back to one press, and Safari refuses more than a few calls a second.
const writeAddress = debounced(() => Navigation.arriving || history.replaceState(null, "", State.link()), 350);

/** @type {Map<() => void, unknown[]>} */
const lastInputs = new Map();

/**
 * Each part is shown again only if what it depends on has changed: the player moves 60 times a second.
 * @type {(show: () => void, ...inputs: unknown[]) => void}
 */
function whenChanged(show, ...inputs) {
  if (lastInputs.get(show)?.every((input, i) => input === inputs[i])) return;
  lastInputs.set(show, inputs);
  show();
}

function render() {
  // The next request travels while this response is being drawn.
  Live.update();
  const style = [State.get("theme"), State.presenting(), upright.matches].join();
  whenChanged(showStyle, style, Widgets.ready);
  Player.place(State.trial(), State.stage() === "question");
  whenChanged(loadPanels, State.drawn);
  const settings = [State.link({ trial: "" }), State.slide(), State.focus(), State.plot(), JSON.stringify([...State.mistakes])];
  whenChanged(showSettings, State.drawn, Live.trouble, Widgets.ready, style, ...settings);
  whenChanged(showPanels, State.drawn, State.stage(), Player.position(), Player.isPlaying(), style);
  writeAddress();
}

function showStyle() {
  root.dataset.theme = State.get("theme");
  root.classList.toggle("present", State.presenting());
  if (Widgets.ready) Widgets.set("provider", { forceColorScheme: State.get("theme") });
  Fields.fit();
}

function loadPanels() {
  if (!State.drawn) return;
  Panels.load(State.drawn);
  root.dataset.updates = String(Number(root.dataset.updates ?? 0) + 1);
}

const showPanels = () => Panels.show(State.stage());

function showSettings() {
  Fields.show();
  State.deck?.show();
  Words.show();
  const shown = Object.keys(State.drawn?.panels ?? {});
  // A panel that this run does not have gives way to one that it has.
  const current = State.focus() && Live.isCurrent() ? shown[0] : State.focus();
  for (const tab of $$("[data-action=focus]")) {
    const name = tab.dataset.value;
    tab.hidden = name ? !State.drawn?.available.includes(name) : small.matches;
    tab.ariaPressed = String(name === current);
  }
  whenChanged(bringTabIntoView, current, shown.length);
  setText($("[data-action=pin]"), State.get("pin") ? "Unpin" : "Pin");
  setText($("[data-action=present]"), State.presenting() ? "Exit" : "Present");
  $("[data-action=theme]").ariaPressed = String(State.get("theme") === "dark");
  Controls.show();
}

function bringTabIntoView() {
  const [tabs, tab] = [$(".tabs"), $(".tabs [aria-pressed=true]")];
  if (tab) tabs.scrollLeft = tab.offsetLeft - tabs.offsetLeft - (tabs.clientWidth - tab.clientWidth) / 2;
}

/** @param {Json[]} triggered */
function widgetChanged(triggered) {
  const changes = Widgets.ready ? Controls.read(triggered) : {};
  if (changes.preset) Slides.choose(changes.preset);
  else if (Object.keys(changes).length) State.set(changes);
}

/** A deck's scripts are loaded only for an address that has one. */
function followDeck() {
  const named = /^#(deck|slides)=/.test(location.hash) ? location.hash : "";
  if (named === State.fragment && (State.deck || !named)) return;
  State.useDeck(null, named);
  root.classList.remove("in-deck", "text-slide");
  root.classList.toggle("deck-awaited", Boolean(named));
  if (named) import("../deck/show.js").then(({ arrive }) => arrive(), () => root.classList.remove("deck-awaited"));
}

async function enter() {
  lastInputs.clear();
  followDeck();
  Panels.start(State.checkWebGL);
  Player.start({ moved: Slides.moved, toggle: Slides.play });
  Fields.start();
  Slides.start();
  Live.start();
  say("link", State.opening.notices);
  State.notify();
  const entered = lesson;
  // The first figure comes before all else, unless it is slow to arrive.
  await Promise.race([Live.settled(), sleep(WIDGETS_WAIT_MS)]);
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  if (entered !== lesson) return;
  Widgets.mount(Controls.prepared, widgetChanged);
  // A part that only some pages have names its own module.
  for (const part of $$("[data-module]")) (await import(`../${part.dataset.module}`)).start();
}

/** @param {Document} arrived */
function replacePage(arrived) {
  Player.pause();
  Panels.stop();
  Widgets.leave();
  Fields.abandon();
  State.enter(arrived);
  document.title = arrived.title;
  $("#page").replaceWith($("#page", arrived));
  scrollTo(0, 0);
  enter();
}

Look.configure(lesson.look);
Actions.start();
Navigation.start(replacePage);
for (const screen of [small, upright]) screen.onchange = State.notify;
State.subscribe(render);
enter();
