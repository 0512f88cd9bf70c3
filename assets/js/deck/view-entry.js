// The view on the page, as a slide's entry in a deck.
import * as State from "../page/state.js";
import { lesson } from "../page/state.js";

// These belong to whoever is watching.
const NOT_KEPT = ["present", "stage", "theme", "slide", "focus"];

/** @returns {Entry} */
export function ofView() {
  const { drawn, deck } = State;
  const slide = State.slide();
  const values = Object.fromEntries([...new URL(State.link()).searchParams].filter(([key]) => !NOT_KEPT.includes(key)));
  /** @type {Entry} */
  const view = { lesson: lesson.slug, name: lesson.title, values };
  const panel = State.focus() && Object.keys(drawn?.panels ?? {})[0];
  if (panel) view.panel = panel;
  // An experiment's words come along while they are true. A host's are copied, for other hosts lack them.
  if (drawn?.departure || drawn?.html) delete values.preset;
  if (deck && slide && !deck.words(slide).departure) {
    const entry = structuredClone(deck.document.preset[deck.slides.indexOf(slide)]);
    const same = lesson.parameters.every((key) => slide.values[key] === State.get(key));
    return slide.lesson ? { ...entry, ...view, name: entry.name, about: (same && entry.about) || "" } : entry;
  }
  if (!drawn || drawn.departure) return view;
  const words = drawn.html && { question: drawn.question, answer: drawn.answer, about: drawn.about };
  return { ...view, name: State.preset()?.name ?? view.name, ...words };
}
