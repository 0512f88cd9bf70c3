// The form for one slide.
import { editor as exerciseEditor, labelled } from "../learn/exercise-editor.js";
import * as State from "../page/state.js";
import { $$, debounced, element } from "../view/dom.js";
import * as Server from "./server.js";
import { filled } from "./words.js";

const WORDS = /** @type {const} */ ([
  ["text", "Text", "What the audience needs to know first"],
  ["question", "Question", "What to predict"],
  ["answer", "Answer", "Shown last"],
  ["notes", "Notes", "For the speaker: press N on the slide"],
]);
const HELP = "Text takes **bold**, *italic*, lists and $\\gamma^n$.";
const FOLLOWS = " Words that quote a number follow the slide's controls. Other words are withdrawn when a setting changes.";

/**
 * Writes into `entry` as it is typed. `preview` shows the slide's words as the server has set them.
 * @type {(entry: Entry, changed: () => void) => {form: HTMLElement, preview: (slide: Slide) => void}}
 */
export function editor(entry, changed) {
  /** @type {(key: keyof Entry, value: unknown) => void} */
  function set(key, value) {
    if (value === undefined) delete entry[key];
    else Object.assign(entry, { [key]: value });
    changed();
    if (entry.lesson && ["exercise", "controls", "panel"].includes(key)) reviewSoon();
  }

  const doubts = element("p", { className: "notice doubts", role: "status", hidden: true });
  const reviewSoon = debounced(review, 300);
  let reviews = 0;

  async function review() {
    const mine = ++reviews;
    const choices = await Server.choices(entry).catch(() => null);
    // Replies may arrive in any order.
    if (mine !== reviews) return;
    // The deck as a whole reports a mistake.
    if (!choices) return void (doubts.hidden = true);
    for (const [key, , usual] of WORDS) fields[key].placeholder = ((key === "question" || key === "answer") && choices[key]) || usual;
    Object.assign(doubts, { textContent: choices.doubts.join("\n"), hidden: !choices.doubts.length });
  }

  const name = element("input", { name: "name", value: entry.name, oninput: () => set("name", name.value) });
  const form = element("div", { className: "slide-form" }, labelled("Name", name));
  /** @type {Record<string, HTMLTextAreaElement>} */
  const fields = {};
  /** @type {HTMLTextAreaElement} */
  let typedIn;
  for (const [key, label, placeholder] of WORDS) {
    const rows = key === "text" && !entry.lesson ? 6 : 2;
    const field = element("textarea", { name: key, rows, placeholder, value: entry[key] ?? "" });
    Object.assign(field, { oninput: () => set(key, field.value), onfocus: () => (typedIn = field) });
    const shown = element("div", { className: "prose as-shown" });
    shown.dataset.words = key;
    form.append(labelled(label, (fields[key] = field)), shown);
  }
  typedIn = fields.answer;
  form.append(element("p", { className: "hint" }, entry.lesson ? HELP + FOLLOWS : HELP));

  /** @type {Values | null} */
  let numbers = entry.lesson ? null : {};
  /** @type {Slide | undefined} */
  let latest;
  function preview(slide = latest) {
    latest = slide;
    for (const shown of $$("[data-words]", form)) {
      const key = shown.dataset.words ?? "";
      shown.innerHTML = filled(slide?.html[key] ?? "", numbers);
      // Plain text needs no second look.
      shown.hidden = !(fields[key].value && shown.querySelector(":not(p, br)"));
    }
  }

  function moved() {
    const keys = latest?.lesson === State.lesson.slug ? latest.free : [];
    return Object.fromEntries(keys.filter((key) => State.get(key) !== latest?.values[key]).map((key) => [key, State.get(key)]));
  }

  /** @param {string} quoted */
  function insert(quoted) {
    typedIn.setRangeText(`{{${quoted}}}`, typedIn.selectionStart, typedIn.selectionEnd, "end");
    typedIn.dispatchEvent(new Event("input"));
    typedIn.focus();
  }

  /** @param {SlideChoices} choices */
  function offer(choices) {
    numbers = choices.numbers;
    preview();
    const panel = element("select", { name: "panel", onchange: () => set("panel", panel.value) });
    panel.append(...Object.entries(choices.panels).map(([value, title]) => new Option(title, value)));
    panel.value = entry.panel || choices.panel;
    const pickers = element("div", { className: "pair" }, labelled("Quote a number", numberMenu(choices, insert)), labelled("Panel", panel));
    const exercise = exerciseEditor(entry.exercise, choices, moved, (table) => set("exercise", table));
    form.append(pickers, controlList(entry, choices, (controls) => set("controls", controls)), exercise, doubts);
    reviewSoon();
  }

  // Its view alone, so that the fields of a slide with a mistake are there to put it right.
  const { lesson, values } = entry;
  if (lesson) Server.choices({ name: "", lesson, values }).then(offer, (error) => form.append(element("p", { className: "notice error" }, error.message)));
  preview();
  return { form, preview };
}

/** @type {(choices: SlideChoices, insert: (name: string) => void) => HTMLElement} */
function numberMenu({ numbers, measures, controls }, insert) {
  /** @type {(label: string, names: string[]) => HTMLElement} */
  const group = (label, names) =>
    element("optgroup", { label }, ...names.map((name) => new Option(`${controls[name] ?? name} = ${numbers[name]}`, name)));
  const settings = Object.keys(controls).filter((key) => key in numbers);
  const menu = element("select", { name: "quote" }, new Option("Insert at the cursor…", ""), group("Results", measures), group("Settings", settings));
  menu.onchange = () => (insert(menu.value), (menu.value = ""));
  return menu;
}

/** @type {(entry: Entry, choices: SlideChoices, set: (controls: string[]) => void) => HTMLElement} */
function controlList(entry, { controls, usual }, set) {
  // A phone shows the first alone, which should be the one that was just asked for.
  let ticked = entry.controls ?? usual;
  const boxes = Object.entries(controls).map(([key, label]) => {
    const box = element("input", { type: "checkbox", value: key, checked: ticked.includes(key) });
    box.onchange = () => set((ticked = box.checked ? [key, ...ticked] : ticked.filter((each) => each !== key)));
    return element("label", {}, box, label);
  });
  return element("details", {}, element("summary", {}, "Controls on this slide (a phone shows the last that you tick)"), element("div", { className: "ticks" }, ...boxes));
}
