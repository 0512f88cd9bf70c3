// The Learn dialog: the lesson's explanation, its exercises, and the glossary.
import * as Navigation from "../page/navigation.js";
import * as Slides from "../page/slides.js";
import { lesson } from "../page/state.js";
import { $, element, opensElsewhere, targetOf } from "../view/dom.js";
import { isGoal } from "./exercise-editor.js";
import { glossary } from "./glossary.js";
import * as Material from "./material.js";
import * as Progress from "./progress.js";
import * as Terms from "./terms.js";

/** @type {Record<string, () => Promise<Node[]>>} */
const PARTS = { Explanation: explanation, Exercises: exercises, Glossary: glossary };
const STANDINGS = { solved: "✓ Solved", tried: "Not solved yet", new: "" };

const [title, content] = [element("h2", { id: "learn-title" }), element("div", { className: "content", tabIndex: -1 })];
const tabs = Object.keys(PARTS).map((name) => element("button", { onclick: () => show(name) }, name));
const close = element("button", { className: "icon", ariaLabel: "Close", title: "Close" });
close.dataset.action = "close";
const dialog = element(
  "dialog",
  { id: "learn-dialog", onclick: follow },
  element("header", {}, title, close),
  element("div", { className: "parts" }, ...tabs),
  content,
);
dialog.setAttribute("aria-labelledby", title.id);

export async function open(part = "Explanation") {
  title.textContent = lesson.title;
  content.replaceChildren();
  document.body.append(dialog);
  dialog.showModal();
  await show(part);
}

/** @param {string} name */
async function show(name) {
  tabs.forEach((tab) => (tab.ariaPressed = String(tab.textContent === name)));
  const again = element("button", { onclick: () => show(name) }, "Try again");
  const nodes = await PARTS[name]().catch(() => [element("p", { role: "alert" }, "The server cannot be reached. ", again)]);
  if ($("[aria-pressed=true]", dialog).textContent !== name) return;
  content.replaceChildren(...nodes);
  content.scrollTop = 0;
  Terms.underline();
}

/** @param {MouseEvent} event */
function follow(event) {
  const link = targetOf(event).closest("a");
  if (!link || opensElsewhere(event)) return;
  dialog.close();
  link.href = Slides.inStyle(link.href);
  // A deck's address leads to its slide by a redirect, which the browser has to follow itself.
  if (link.pathname.includes("/deck/")) return;
  event.preventDefault();
  Navigation.go(link.href);
}

async function explanation() {
  const { guide } = await Material.of(lesson.slug);
  const start = element("a", { href: "deck/start" }, "five-minute guided start");
  const note = ["New to all this? Take the ", start, ". On any page, you can tap a term or a symbol to see what it means."];
  return [element("p", { className: "aside" }, ...note), Material.prose(guide)];
}

async function exercises() {
  const deck = `${lesson.slug}-exercises`;
  /** @type {Progress.Named[]} */
  const slides = (await Material.once(`api/decks/${deck}`)).slides;
  const items = slides.flatMap((slide, i) => {
    if (!slide.exercise) return [];
    const standing = Progress.of(slide) ?? "new";
    const kind = isGoal(slide.exercise) ? "Reach a goal" : "Predict a number";
    const parts = [element("b", {}, slide.name), element("small", {}, kind), element("span", { className: standing }, STANDINGS[standing])];
    return element("li", {}, element("a", { href: `deck/${deck}/${i + 1}` }, ...parts));
  });
  const solved = items.filter((item) => $(".solved", item)).length;
  const afresh = element("button", { onclick: () => (Progress.forget(slides.filter((each) => each.exercise)), show("Exercises")) }, "Start afresh");
  afresh.hidden = !items.some((item) => $(".solved, .tried", item));
  const summary = `You have solved ${solved} of ${items.length}. Your progress stays in this browser, and nobody else sees it.`;
  return [element("ol", { className: "exercises" }, ...items), element("p", { className: "row aside" }, element("span", {}, summary), afresh)];
}
