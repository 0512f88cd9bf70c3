// The dialog in which decks are built, opened, saved and exported.
import { download } from "../page/export.js";
import * as Live from "../page/live.js";
import { say } from "../page/notices.js";
import * as Share from "../page/share.js";
import * as State from "../page/state.js";
import { caveat } from "../page/words.js";
import { $, debounced, element } from "../view/dom.js";
import { editor } from "./editor.js";
import { rows } from "./list.js";
import * as Server from "./server.js";
import * as Show from "./show.js";
import * as Storage from "./storage.js";
import { ofView } from "./view-entry.js";

const NOT_KEPT = "This browser will not keep the deck. Save its file before you leave the page.";
const EMPTY = "Set up a view in any lesson, then add it here. The deck stays in this browser until you save or share it.";
const EXPORTS = [
  ["offline", "Offline slides", "One HTML file that presents and plays with no network"],
  ["handout", "Handout", "A page to print, without the answers"],
  ["answers", "With answers", "The handout with its answers"],
];

let draft = Storage.all()[0] ?? Storage.create();
let selected = 0;
/** @type {ReturnType<typeof editor> | undefined} */
let editing;
/** @type {{of: string, deck: Promise<Deck>} | undefined} */
let lastRead;
// Whether the slides behind the dialog are this draft's, and should follow its edits.
let isOnShow = false;

/** @type {(text: string, act: (pressed: HTMLElement) => unknown, more?: object) => HTMLButtonElement} */
function button(text, act, more) {
  const made = element("button", { ...more, onclick: () => attempt(() => act(made)) }, text);
  return made;
}

const title = element("input", { name: "title", ariaLabel: "Title of the deck", oninput: () => ((draft.document.title = title.value), changed()) });
const drafts = element("select", { ariaLabel: "Your decks", onchange: () => use(Storage.read(drafts.value) ?? draft) });
const picker = element("input", { type: "file", hidden: true, onchange: () => attempt(openFile) });
const [list, detail] = [element("ol", { className: "slides" }), element("div", { className: "detail" })];
const status = element("div", { id: "deck-status", role: "status" });
const ready = element("ul", { className: "ready" });
const copyShown = button("Edit a copy of the deck on show", editShown);
const uses = element(
  "fieldset",
  { className: "row" },
  button("Present", () => present(1), { className: "primary" }),
  button("Copy link", copyLink),
  button("Save file", saveFile),
  ...EXPORTS.map(([form, text, hint]) => button(text, () => exportAs(form), { title: hint })),
);
/** @type {HTMLDialogElement} */
const dialog = element(
  "dialog",
  { id: "deck-dialog", ariaLabel: "Decks", onclose: () => attempt(followEdits) },
  element("header", {}, element("h2", {}, "Decks"), button("", () => dialog.close(), { className: "icon dismiss", ariaLabel: "Close" })),
  element("details", { open: true }, element("summary", {}, "Ready to present"), ready),
  element("div", { className: "row own" }, title, drafts, button("New", () => use(Storage.create())), button("Open file", () => picker.click()), button("Delete", discard), copyShown, picker),
  status,
  element(
    "div",
    { className: "work" },
    element("div", {}, element("div", { className: "row" }, button("Add this view", addView, { className: "primary" }), button("Add text", () => add({ name: "A heading", text: "" }))), list),
    detail,
  ),
  uses,
);
document.body.append(dialog);
// Another tab has changed this deck. Drawing it stores nothing, or the two would interrupt each other.
addEventListener("storage", ({ key }) => {
  if (!key?.endsWith(draft.id)) return;
  draft = Storage.read(draft.id) ?? draft;
  if (dialog.open) draw();
});

export function open() {
  const shown = State.slide() && State.deck;
  const own = shown && [draft, ...Storage.all()].find(({ packed }) => packed === shown.packed);
  if (own && own !== draft) switchTo(own);
  if (own) selected = Number(State.get("slide")) - 1;
  [isOnShow, copyShown.hidden] = [Boolean(own), !shown || Boolean(own)];
  $("details", dialog).toggleAttribute("open", !draft.document.preset.length);
  tell("");
  draw();
  dialog.showModal();
  $(".work .primary", dialog).focus();
  if (!ready.children.length) attempt(listReady);
}

async function listReady() {
  for (const { name, title: text, slides } of await Server.list()) {
    const edit = button("Edit a copy", async () => copy(await Server.ofFragment(`#deck=${name}`)));
    ready.append(element("li", {}, element("a", { href: `deck/${name}` }, text), element("small", {}, `${slides} slide${slides > 1 ? "s" : ""}`), edit));
  }
}

/** @type {(message: string, tone?: string, ...more: Node[]) => void} */
function tell(message, tone = "calm", ...more) {
  status.replaceChildren(...(message ? [element("div", { className: `notice ${tone}` }, element("p", {}, message), ...more)] : []));
}

/** @param {() => unknown} act */
async function attempt(act) {
  try {
    await act();
  } catch (error) {
    tell(/** @type {Error} */ (error).message, "error");
  }
}

/** The draft as the server reads it. */
async function read() {
  const [asked, of] = [draft, JSON.stringify(draft.document)];
  if (lastRead?.of !== of) lastRead = { of, deck: Server.ofDocument(draft.document) };
  const deck = await lastRead.deck.catch((error) => ((lastRead = undefined), Promise.reject(new Error(bySlide(error.message)))));
  if (asked === draft && of === JSON.stringify(draft.document)) editing?.preview(deck.slides[selected]);
  return deck;
}

/** The same, and the draft will be known again when this link is on show. */
async function publish() {
  const [published, deck] = [draft, await read()];
  if (published.packed !== deck.packed) Storage.keep(Object.assign(published, { packed: deck.packed }));
  return deck;
}

const readSoon = debounced(() => attempt(read), 300);

function changed() {
  tell(Storage.keep(draft) ? "" : NOT_KEPT, "error");
  drawList();
  readSoon();
}

function drawList() {
  const { preset: entries } = draft.document;
  list.replaceChildren(...rows(entries, selected, { select, move, remove }));
  uses.disabled = !entries.length;
  const others = Storage.all().filter(({ id }) => id !== draft.id);
  const options = others.map(({ id, document: other }) => new Option(`${other.title} (${other.preset.length})`, id));
  drafts.replaceChildren(new Option("Your other decks", ""), ...options);
  drafts.hidden = !others.length;
}

function draw() {
  const { preset: entries } = draft.document;
  selected = Math.max(0, Math.min(selected, entries.length - 1));
  title.value = draft.document.title ?? "";
  drawList();
  editing = entries.length ? editor(entries[selected], changed) : undefined;
  if (!editing) return detail.replaceChildren(element("p", { className: "hint" }, EMPTY));
  const replace = button("Give it the page's view", replaceView, { hidden: !entries[selected].lesson });
  detail.replaceChildren(element("div", { className: "row" }, button("Show this slide", () => present(selected + 1)), replace), editing.form);
  list.children[selected].scrollIntoView({ block: "nearest" });
  readSoon();
}

/** @param {number} at */
function select(at) {
  selected = at;
  draw();
  $(".name", list.children[at]).focus();
}

/** @type {(from: number, to: number) => void} */
function move(from, to) {
  const { preset: entries } = draft.document;
  entries.splice(to, 0, ...entries.splice(from, 1));
  changed();
  select(to);
  $(to < from ? ".earlier" : ".later", list.children[to]).focus();
}

/** @type {(message: string, edit: (entries: Entry[]) => unknown) => void} */
function undoably(message, edit) {
  const [before, edited] = [[...draft.document.preset], draft];
  edit(draft.document.preset);
  changed();
  draw();
  tell(message, "calm", button("Undo", () => ((edited.document.preset = before), changed(), draw())));
}

/** @param {number} at */
function remove(at) {
  if (at < selected) selected--;
  undoably(`Removed “${draft.document.preset[at].name}”.`, (entries) => entries.splice(at, 1));
}

/** @param {Entry} entry */
function add(entry) {
  selected = draft.document.preset.push(entry) - 1;
  $("details", dialog).removeAttribute("open");
  changed();
  draw();
}

async function addView() {
  await Live.settled();
  add(ofView());
  if (caveat()) tell(caveat(), "");
}

async function replaceView() {
  await Live.settled();
  const { lesson, values, panel } = ofView();
  if (!lesson) throw new Error("The page shows text, and no view.");
  undoably("The slide now has this view, and its own words.", (entries) => {
    const { controls, free, exercise, ...words } = entries[selected];
    entries[selected] = { ...words, ...(lesson === words.lesson && { controls, free, exercise }), lesson, values, panel };
  });
}

/**
 * The next page opens on this draft too, even if it is empty. False if the browser will not keep it.
 * @param {Storage.Draft} next
 */
function switchTo(next) {
  Storage.forgetIfBlank(draft);
  return Storage.keep((draft = next));
}

/** @param {Storage.Draft} next */
function use(next) {
  [selected, isOnShow] = [0, false];
  tell(switchTo(next) || !next.document.preset.length ? "" : NOT_KEPT, "error");
  $("details", dialog).removeAttribute("open");
  draw();
}

/** @param {Deck} deck */
function copy(deck) {
  use(Storage.create(structuredClone(deck.document)));
  copyShown.hidden = true;
}

function editShown() {
  if (State.deck) copy(State.deck);
  isOnShow = true;
  select(Number(State.get("slide")) - 1);
}

function discard() {
  const gone = draft;
  Storage.forget(gone);
  use(Storage.all()[0] ?? Storage.create());
  if (gone.document.preset.length) tell(`Deleted “${gone.document.title}”.`, "calm", button("Undo", () => use(gone)));
}

/** It joins the visitor's decks, and replaces none. */
async function openFile() {
  const [file] = picker.files ?? [];
  picker.value = "";
  if (!file) return;
  tell(`Checking ${file.name}…`);
  const deck = await Server.ofFile(file).catch(({ message }) => Promise.reject(new Error(`${file.name} was not opened.\n${message}`)));
  if (!deck.slides.length) throw new Error(`${file.name} has no slides. Start each with the line [[preset]].`);
  use(Storage.create({ ...deck.document, title: deck.document.title || file.name.replace(/\.\w+$/, "") }));
  warn("The deck is open", deck);
}

/** @type {(done: string, checked: Deck) => void} */
function warn(done, { doubts = [] }) {
  if (doubts.length) tell(bySlide([`${done}, but check these:`, ...doubts].join("\n")), "");
}

/** @param {string} message The file calls each slide a preset. */
const bySlide = (message) => message.replace(/^preset /gm, "Slide ");

/** @param {number} number */
async function present(number) {
  const deck = await publish();
  isOnShow = false;
  dialog.close();
  Show.present(deck, number, { present: "true" });
}

async function followEdits() {
  if (!isOnShow || !draft.document.preset.length) return;
  const deck = await publish().catch(({ message }) => say("deck", ["Your edits are kept, but cannot be shown yet.", message], { tone: "error" }));
  if (!deck) return;
  say("deck", "");
  if (deck.packed !== State.deck?.packed) Show.present(deck, selected + 1);
}

/** @param {HTMLElement} pressed */
async function copyLink(pressed) {
  const link = new URL(`./#slides=${(await publish()).packed}`, location.href).href;
  await Share.copyText(link, pressed);
  warn("The link is ready", await Server.checked(draft.document));
}

const fileName = () => draft.document.title?.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "deck";

async function saveFile() {
  download(new Blob([(await read()).file], { type: "application/toml" }), `${fileName()}.toml`);
  warn("The file is saved", await Server.checked(draft.document));
}

/** @param {string} form */
async function exportAs(form) {
  tell("Preparing the file…");
  download(await Server.exported(draft.document, form), `${fileName()}-${form}.html`);
  tell(form === "offline" ? "" : "Open the file in a browser, and print it.");
  warn("The file is saved", await Server.checked(draft.document));
}
