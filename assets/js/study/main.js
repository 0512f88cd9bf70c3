// A study of many animals and days. Its files stay in this page's memory, and travel with each job.
import * as State from "../page/state.js";
import * as Job from "../upload/job.js";
import { inWords, recipeForm, uploadSettings } from "../upload/recipe-form.js";
import { $, $$, debounced, element, root, setText } from "../view/dom.js";
import { chosen, dropped } from "./choose.js";
import { dayList } from "./days.js";
import { group, studySettings, tick, valuesIn, withLabels } from "./options.js";
import * as Results from "./results.js";

/** @type {StudyFile[]} */
let files = [];
/** @type {ReturnType<typeof build>} */
let parts;

/** @type {(label: string, id: string, onclick: () => unknown, className?: string) => HTMLElement} */
const button = (label, id, onclick, className = "") => element("button", { id: `study-${id}`, onclick, className }, label);

/** @type {(label: string, name: string, how: object) => HTMLElement[]} */
function chooser(label, name, how) {
  const input = element("input", { type: "file", name: `study-${name}`, hidden: true, ...how });
  input.onchange = () => (open(chosen(input.files)), (input.value = ""));
  return [button(label, name, () => input.click()), input];
}

function build() {
  const { theories, against: first } = studySettings();
  const status = element("p", { id: "study-status", role: "status" });
  const progress = element("progress", { ariaLabel: "Progress", hidden: true });
  const cancel = Object.assign(button("Cancel", "cancel", Job.cancel), { hidden: true });
  const choosers = [
    ...chooser("Choose a folder…", "folder", { webkitdirectory: true }),
    ...chooser("A zip or files…", "files", { multiple: true, accept: `${uploadSettings().accept},.zip` }),
  ];
  const bar = element("div", { className: "row" }, element("h2", {}, "Study"), ...choosers, status, progress, cancel, button("Close study", "close", close));

  const days = dayList(() => run());
  const paths = Object.assign(group("Paths"), { onchange: () => (days.reset(), run()) });
  const listed = element("details", { id: "study-list", open: true }, element("summary", {}, "Animals and days"), paths, days.view);
  const recipe = element("div", { id: "study-recipe" });
  const form = recipeForm(recipe, () => run());

  const against = group("Against", tick("against", first, first, true));
  const trials = Object.assign(group("Trials"), { onchange: () => (form.set({ ...form.recipe(), ...valuesIn(trials) }), run()) });
  const changing = element("div", { onchange: changed }, group("Preparation"), group("Response"), against);
  const ticks = Object.entries(theories).map(([key, title]) => tick("theory", key, title, true));
  const fitting = group("Theories", ...ticks, button("Fit and rank", "fit", () => run(true), "primary"));
  const options = element("div", { id: "study-options" }, trials, changing, fitting);
  const [problems, results] = [element("div", { id: "study-problems", className: "notice" }), element("div", { id: "study-results" })];
  const body = element("div", { className: "body", hidden: true }, options, element("div", { className: "found" }, recipe, problems, listed, results));
  $("#study").replaceChildren(bar, body);
  new ResizeObserver(debounced(Results.redraw, 100)).observe(results);
  return { status, progress, cancel, days, form, trials, against, problems, results, body, isSettled: false };
}

/** @param {Event} event */
function changed({ target }) {
  const { baseline_start: from, baseline_end: to } = valuesIn($("#study"));
  // The user is on the way to the second box, and has made no mistake.
  if (from && !to && target === $("#study [name=baseline_start]")) setText(parts.status, "Now give the end of the baseline.");
  else run();
}

export function start() {
  parts = build();
  $("#upload-file").after(button("Open a study…", "open", () => open([])));
  $("#upload").addEventListener("many-files", (event) => {
    event.preventDefault();
    dropped(/** @type {CustomEvent} */ (event).detail).then(open);
  });
  addEventListener("drop", takeDrop, { capture: true });
  addEventListener("beforeunload", (event) => files.length && event.preventDefault());
  addEventListener("pagehide", () => files.length && close());
  let theme = State.get("theme");
  State.subscribe(() => theme !== (theme = State.get("theme")) && setTimeout(Results.redraw));
}

/**
 * While a study is on show, whatever is dropped is for it.
 * @param {DragEvent} event
 */
function takeDrop(event) {
  if (!root.classList.contains("studying") || !event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  $("#upload").classList.remove("receiving");
  dropped(event.dataTransfer).then(open);
}

/** @param {StudyFile[]} given */
async function open(given) {
  root.classList.add("studying");
  $("#study").hidden = false;
  const { accept, mostBytes, tooLarge } = uploadSettings();
  const isRead = (/** @type {string} */ path) => `${accept},.zip`.split(",").some((suffix) => path.toLowerCase().endsWith(suffix));
  const recipe = given.find(([path]) => /(^|\/)[^/]*recipe[^/]*\.toml$/i.test(path));
  // A file that is not read, such as a video, is sent by name alone.
  const sent = given.filter((each) => each !== recipe).map(([path, file]) => /** @type {StudyFile} */ ([path, isRead(path) ? file : new File([], path)]));
  const { mostFiles } = studySettings();
  if (sent.reduce((sum, [, file]) => sum + file.size, 0) > mostBytes) return show(tooLarge);
  if (sent.length > mostFiles) return show(`These are ${sent.length} files, and the limit here is ${mostFiles}. Use the command line.`);
  // Settings suit files that are named like the last ones, and would mislead for any others.
  const names = new Set(files.map(nameOf));
  if (files.length && sent.length && !sent.some((each) => names.has(nameOf(each)))) startAfresh();
  if (recipe) await parts.form.load(recipe[1]);
  if (sent.length) {
    files = sent;
    parts.days.reset();
    parts.isSettled = false;
    Object.assign($("#study-list"), { open: true });
    Results.show(parts.results, undefined);
  }
  if (files.length) run();
  else show("Drop a folder with a recording for each animal and day, or a zip of one. The server stores nothing.");
}

/** @param {StudyFile} file */
const nameOf = ([path]) => path.split("/").at(-1);

function startAfresh() {
  Job.drop();
  files = [];
  Results.show(parts.results, undefined);
  parts = build();
}

function close() {
  startAfresh();
  $("#study").hidden = true;
  root.classList.remove("studying");
  dispatchEvent(new Event("resize"));
}

/** @type {(status: string, isBusy?: boolean) => void} */
function show(status, isBusy = false) {
  setText(parts.status, status);
  parts.progress.removeAttribute("value");
  parts.progress.hidden = parts.cancel.hidden = !isBusy;
  parts.body.hidden = !files.length;
  parts.results.ariaBusy = String(isBusy);
}

/** @param {boolean} fits */
function request(fits) {
  const recipe = parts.form.recipe();
  for (const input of /** @type {HTMLInputElement[]} */ ($$("input", parts.trials))) input.value = recipe[input.name] ?? "";
  const { theory, ...values } = { ...valuesIn($("#study")), ...recipe };
  const body = new FormData();
  const own = { against: values.against || ",", days: parts.days.corrected(), theory: fits ? theory || "none" : "" };
  for (const [key, value] of Object.entries({ ...values, ...own })) if (value) body.append(key, value);
  for (const [path, file] of files) body.append("files", file, path);
  return body;
}

async function run(fits = false) {
  show(fits ? "Fitting each theory to each animal…" : "Reading…", true);
  const end = await Job.run("study", request(fits), (/** @type {Json} */ { days, paths, done, total }) =>
    days ? parts.days.show(days, paths) : Object.assign(parts.progress, { max: total, value: done }),
  );
  if (!end) return;
  /** @type {StudyResult | undefined} */
  const result = end.result;
  // A fit that fails or is cancelled changes no setting, so the results on show still hold.
  const stays = fits && !result && parts.results.childElementCount > 0;
  const error = end.error && withLabels(end.error);
  if (stays) return (parts.form.explain({ ...end, error }), show("Not fitted."));
  parts.form.show({ ...end, error, question: end.question ?? result?.question ?? undefined });
  if (result && !parts.isSettled) for (const part of $$("#study-recipe-reading, #study-list")) Object.assign(part, { open: false });
  parts.isSettled ||= Boolean(result);
  show(result?.summary ?? (end.error || end.question ? "Not analysed yet." : "Cancelled."));
  showProblems(result);
  if (result) offerColumns(result.columns);
  Results.show(parts.results, result);
  if (fits) $("[data-part=theories]")?.scrollIntoView({ block: "center" });
}

/** @param {StudyResult | undefined} result */
function showProblems(result) {
  const failed = Object.entries(result?.failed ?? {}).filter(([, why]) => !why.startsWith(`${result?.question?.key}: `));
  const sentences = [...failed.map(([path, why]) => `Left out ${path}: ${inWords(withLabels(why))}`), ...(result?.problems ?? [])];
  parts.problems.replaceChildren(Results.list(sentences));
  parts.problems.hidden = !sentences.length;
  parts.days.mark(result?.failed ?? {});
}

/** @param {string[]} columns */
function offerColumns(columns) {
  const boxes = /** @type {HTMLInputElement[]} */ ($$("input", parts.against));
  if (boxes.map((box) => box.value).join() === columns.join()) return;
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  const ticks = columns.map((name) => tick("against", name, name, ticked.includes(name)));
  parts.against.replaceChildren($("legend", parts.against), ...ticks);
}
