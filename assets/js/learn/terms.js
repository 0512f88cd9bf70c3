// A tap on a term, a symbol or a setting's name explains it.
import * as State from "../page/state.js";
import { $$, debounced, element, root, targetOf } from "../view/dom.js";
import { pointAt } from "../view/internals.js";
import { touch } from "../view/screen.js";
import { Matcher, nearest } from "./matching.js";
import * as Material from "./material.js";

const READ = ".plot, math, .formula, p, li, h1, h2, h3, dt, dd, th, td";
const ACTS = "a, button, input, textarea, select, label, summary, [role=slider], [role=option]";
// Only these are underlined, and each term once: that is enough to show that terms can be tapped.
const UNDERLINED = "#question, #answer, .caption, #page .prose, #learn-dialog .reading";
const [FINGER, MOUSE, EDGE] = [11, 3, 8];

/** @type {{slug: string, matcher: Matcher, material: Material.Material} | undefined} */
let known;
const card = element("dialog", { id: "term", ariaLive: "polite" });

/**
 * @param {MouseEvent} event
 * @returns {{entries: Material.Entry[], box: DOMRect} | undefined}
 */
function pointedAt(event) {
  const target = targetOf(event);
  if (known?.slug !== State.lesson.slug || !target.closest || target.closest(ACTS)) return;
  const label = target.closest("[data-param] .label");
  if (label) return { entries: ofSetting(label, known), box: label.getBoundingClientRect() };
  const text = target.closest(".plot") ?? target.closest(READ);
  // Inside its axes, a tap on such a figure changes the run.
  if (!text || (text.matches(".clickable .plot") && pointAt(text, event))) return;
  const found = nearest(known.matcher.within(text), event, touch.matches ? FINGER : MOUSE);
  return found && { entries: [found.entry], box: found.box };
}

/** @type {(label: Element, known: {matcher: Matcher, material: Material.Material}) => Material.Entry[]} */
function ofSetting(label, { matcher, material }) {
  const key = /** @type {HTMLElement} */ (label.closest("[data-param]")).dataset.param ?? "";
  const setting = material.settings[key];
  /** @param {string} name */
  const termsCalled = (name = "") => matcher.inText(name).flatMap(({ entry, start, end }) => (end - start === name.length ? entry : []));
  const named = termsCalled(label.firstChild?.textContent ?? "");
  // A range slider has a name of its own, and two settings.
  if (label.closest(".window") && named.length) return named;
  // A tap on an option picks it, so the one in use is explained here.
  const option = setting.options[State.get(key)];
  const chosen = termsCalled(option).filter((term) => !named.includes(term));
  return [setting, ...(chosen.length ? chosen.map((term) => ({ ...term, html: element("b", {}, option).outerHTML + term.html })) : named)];
}

/** @param {MouseEvent} event */
function tapped(event) {
  const found = getSelection()?.isCollapsed !== false && pointedAt(event);
  if (!found) return;
  const inside = card.contains(targetOf(event));
  // Nothing shows over a modal dialog but its own children.
  if (!inside) (targetOf(event).closest("dialog") ?? document.body).append(card);
  card.replaceChildren(element("b", {}, found.entries[0].name), ...found.entries.map(({ html }) => Material.prose(html)));
  card.open = true;
  place(inside ? anchor : (anchor = found.box));
}

let anchor = new DOMRect();

/** @param {DOMRect} box */
function place(box) {
  const { offsetWidth: width, offsetHeight: height } = card;
  const below = box.bottom + EDGE + height < innerHeight;
  const left = Math.min(box.left + box.width / 2 - width / 2, root.clientWidth - width - EDGE);
  card.style.left = `${Math.max(EDGE, left)}px`;
  card.style.top = `${Math.max(EDGE, below ? box.bottom + EDGE : box.top - EDGE - height)}px`;
}

/** @param {Event} event */
function dismiss(event) {
  if (!card.open || (["pointerdown", "wheel"].includes(event.type) && card.contains(targetOf(event)))) return;
  // Escape would also close the dialog that the card stands on.
  if (/** @type {KeyboardEvent} */ (event).key === "Escape") event.preventDefault();
  card.close();
  card.remove();
}

/** @param {PointerEvent} event */
function hovered(event) {
  if (event.pointerType === "mouse" && !event.buttons) targetOf(event).classList?.toggle("explains", Boolean(pointedAt(event)));
}

export function underline() {
  if (known?.slug !== State.lesson.slug || !CSS.highlights) return;
  const { matcher } = known;
  const firsts = new Map();
  const texts = $$(UNDERLINED).filter((each) => each.offsetParent);
  // A guide is read by itself, so its terms come first.
  for (const { entry, range } of texts.sort((a, b) => +!a.closest("dialog") - +!b.closest("dialog")).flatMap((each) => matcher.within(each))) {
    if (!firsts.has(entry)) firsts.set(entry, range);
  }
  CSS.highlights.set("term", new Highlight(...firsts.values()));
}

async function load() {
  const { slug } = State.lesson;
  // Without the glossary all else still works, and the next change asks again.
  const material = known?.slug === slug ? null : await Material.of(slug).catch(() => null);
  if (material) known = { slug, material, matcher: new Matcher(material) };
  underline();
}

export const start = load;

addEventListener("click", tapped);
addEventListener("pointermove", hovered);
for (const type of ["pointerdown", "keydown", "wheel", "popstate"]) addEventListener(type, dismiss, { capture: true, passive: type === "wheel" });
State.subscribe(debounced(load, 400));
