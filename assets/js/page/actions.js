// What the buttons, the keys and a tap on a figure do.
import { $, opensElsewhere, targetOf } from "../view/dom.js";
import { pointAt } from "../view/internals.js";
import * as Keyboard from "../view/keyboard.js";
import * as Player from "../view/player.js";
import * as Controls from "./controls.js";
import * as Export from "./export.js";
import * as Live from "./live.js";
import * as Navigation from "./navigation.js";
import * as Share from "./share.js";
import * as Slides from "./slides.js";
import * as State from "./state.js";
import { lesson } from "./state.js";

// A finger never lands and lifts at quite the same place.
const TAP_PIXELS = 10;

/** @type {(key: string, on: string) => void} */
const flip = (key, on) => State.set({ [key]: State.get(key) === on ? lesson.defaults[key] : on });
/** @param {string} name */
const openDialog = (name) => /** @type {HTMLDialogElement} */ ($(`#${name}-dialog`)).showModal();
const closeDialog = () => /** @type {HTMLDialogElement} */ ($("dialog[open]"))?.close();

/** @type {Record<string, (value: string, button: HTMLElement) => unknown>} */
const BUTTONS = {
  focus: (name) => State.set({ focus: name }),
  enlarge: (name) => flip("focus", name),
  previous: () => Slides.walk(-1),
  next: () => Slides.walk(1),
  reveal: Slides.reveal,
  reset: Slides.reset,
  pin,
  present: () => Slides.present(!State.presenting()),
  theme: () => flip("theme", "dark"),
  menu: (_, button) => (button.ariaExpanded = String($(".masthead").classList.toggle("open"))),
  unfold(_, button) {
    button.ariaExpanded = String($(".controls").classList.toggle("unfolded"));
    Controls.nameFolded();
  },
  copy: (_, button) => Share.copy(Share.link, button),
  embed: (_, button) => Share.copy(Share.embedCode, button),
  share: Share.open,
  decks: openDecks,
  export: Export.open,
  save: (choice) => Export.save(choice.split(",")[0], choice.split(",")[1]),
  learn: async () => (await import("../learn/guide.js")).open(),
  keys: () => openDialog("keys"),
  details(name) {
    const details = lesson.panels.find((panel) => panel.name === name)?.details;
    $("#details-title").textContent = details?.title ?? "";
    $("#details-text").innerHTML = details?.html ?? "";
    openDialog("details");
  },
  close: closeDialog,
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  " ": Slides.play,
  ArrowLeft: () => Player.step(-1),
  ArrowRight: () => Player.step(1),
  PageDown: Slides.forward,
  PageUp: Slides.backward,
  // A clicker's blank-screen button sends B or a full stop.
  a: Slides.reveal,
  b: Slides.reveal,
  ".": Slides.reveal,
  v() {
    const names = State.drawn?.available ?? [];
    State.set({ focus: names[(names.indexOf(State.focus()) + 1) % names.length] ?? "" });
  },
  c: pin,
  d: openDecks,
  n: () => State.deck?.toggleNotes(),
  q: Share.open,
  p: () => Slides.present(!State.presenting()),
  Escape: () => (State.presenting() ? Slides.present(false) : State.set({ focus: "" })),
  "?": () => openDialog("keys"),
};

async function openDecks() {
  (await import("../deck/builder.js")).open();
}

function pin() {
  State.set({ pin: State.get("pin") ? "" : State.parameters() });
}

/** @type {(key: string) => (() => unknown) | undefined} */
function actionFor(key) {
  const dialog = $("dialog[open]");
  const { arriving } = Navigation;
  // A key pressed between two lessons is meant for the second.
  if (arriving && key in KEYS) return () => arriving.then(() => actionFor(key)?.());
  if (!dialog) return KEYS[key];
  if (key === "q" && dialog.id === "share-dialog") return closeDialog;
  // The lecture goes on from behind a QR code.
  const goesOn = State.presenting() && key !== "Escape" && KEYS[key];
  return goesOn ? () => (closeDialog(), goesOn()) : undefined;
}

/** @param {MouseEvent} event */
function clicked(event) {
  const button = /** @type {HTMLElement | null} */ (targetOf(event).closest("[data-action]"));
  if (button) BUTTONS[button.dataset.action ?? ""]?.(button.dataset.value ?? "", button);
  const link = /** @type {HTMLAnchorElement | null} */ (targetOf(event).closest(".masthead a, .blocks a"));
  if (!link) return;
  link.href = Slides.inStyle(link.href);
  if (opensElsewhere(event)) return;
  event.preventDefault();
  Navigation.go(link.href);
}

/**
 * Clicks will not do: plotly adds its own, and phones move them towards whatever looks like a target.
 * @param {PointerEvent} down
 */
function followTap(down) {
  const plot = targetOf(down).closest(".clickable .plots > :first-child .plot");
  const point = plot && down.button === 0 && pointAt(plot, down);
  if (!point) return;
  const panel = /** @type {HTMLElement} */ (plot.closest("[data-panel]")).dataset.panel ?? "";
  const ended = new AbortController();
  /** @param {PointerEvent} up */
  const end = (up) => {
    ended.abort();
    if (up.type === "pointerup" && Math.hypot(up.x - down.x, up.y - down.y) < TAP_PIXELS) Live.click(panel, point);
  };
  addEventListener("pointerup", end, { signal: ended.signal });
  addEventListener("pointercancel", end, { signal: ended.signal });
}

export function start() {
  addEventListener("click", clicked);
  addEventListener("pointerdown", followTap);
  Keyboard.listen(actionFor);
}
