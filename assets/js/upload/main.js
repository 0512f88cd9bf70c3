// A visitor's own files. They stay in this page's memory, and travel with each job that needs them.
import * as State from "../page/state.js";
import { lesson } from "../page/state.js";
import { $, element, setText } from "../view/dom.js";
import * as Fit from "./fit-results.js";
import * as Job from "./job.js";
import { inWords, recipeForm, uploadSettings } from "./recipe-form.js";
import * as Subjects from "./subjects.js";

/** @typedef {{file?: File, events?: File}} Files */

const ROLES = { file: "Recording", events: "Event times" };
// No list of events is this large.
const MOST_EVENT_BYTES = 10e6;

/** @type {Files} */
let files = {};
/** @type {ReturnType<typeof recipeForm>} */
let form;
let [isOpen, needsEvents, invitation] = [false, false, ""];
/** The step that was raised to fit the last file, and the example that is or was being fitted. */
let [raisedStep, fittedExample] = ["", ""];

/** @param {string} name */
const part = (name) => $(`#upload-${name}`);
const example = () => uploadSettings().exampleKeys.filter((key) => key !== "mouse").map(State.get).join();

export function start() {
  invitation = part("status").textContent ?? "";
  form = recipeForm(part("recipe"), read);
  Subjects.start();
  for (const key of /** @type {const} */ (["file", "events"])) {
    const input = element("input", { type: "file", accept: uploadSettings().accept, name: key, hidden: true, multiple: key === "file" });
    input.onchange = () => {
      const given = [...(input.files ?? [])];
      if (given.length > 1) dropped(given);
      else if (given.length) choose(key === "file" && files.file ? { file: given[0] } : { ...files, [key]: given[0] });
      input.value = "";
    };
    $("#upload").append(input);
    part(key).onclick = () => input.click();
  }
  part("cancel").onclick = Job.cancel;
  part("close").onclick = () => choose({});
  for (const task of ["fit", "rank"]) part(task).onclick = () => fit(task);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, dragged);
  addEventListener("beforeunload", (event) => files.file && event.preventDefault());
  // The browser would otherwise keep the file, for whoever presses Back.
  addEventListener("pagehide", () => files.file && choose({}));
  let mouse = State.get("mouse");
  State.subscribe(() => {
    if (fittedExample && fittedExample !== example()) forgetFit();
    if (mouse === State.get("mouse")) return;
    mouse = State.get("mouse");
    if (fittedExample) Subjects.select(Number(mouse) - 1);
  });
}

/** @param {DragEvent} event */
function dragged(event) {
  const detail = event.dataTransfer;
  if (!detail?.types.includes("Files")) return;
  event.preventDefault();
  $("#upload").classList.toggle("receiving", event.type === "dragover");
  if (event.type !== "drop") return;
  const given = [...detail.files];
  const isFolder = [...detail.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
  const isMany = isFolder || given.filter((file) => !isRecipe(file)).length > 2 || given.some(({ name }) => /\.zip$/i.test(name));
  if (!isMany || $("#upload").dispatchEvent(new CustomEvent("many-files", { detail, cancelable: true }))) dropped(given);
}

/** @param {File} file */
const isRecipe = (file) => /\.toml$/i.test(file.name);

/**
 * The server says what each file holds. Event times join the open recording; a recording replaces it.
 * @param {File[]} all
 */
async function dropped(all) {
  const [given, recipe] = [all.filter((file) => !isRecipe(file)).sort((a, b) => b.size - a.size), all.find(isRecipe)];
  if (given.length > 2) return form.explain({ error: "Drop one recording, alone or with its event times." });
  if (recipe && !(await form.load(recipe))) return;
  const holdsEvents = [];
  for (const file of given) {
    const end = file.size < MOST_EVENT_BYTES ? await work("sort", "Reading…", { file }) : {};
    if (!end) return;
    holdsEvents.push(end.result?.role === "events");
  }
  if (given.length === 2) {
    const [file, events] = holdsEvents[0] && !holdsEvents[1] ? given.reverse() : given;
    choose({ file, events });
  } else if (!given.length) choose(files);
  else if (holdsEvents[0]) choose({ ...files, events: given[0] });
  else choose(files.file ? { file: given[0] } : { ...files, file: given[0] });
}

/** @param {Files} chosen */
function choose(chosen) {
  const { mostBytes, tooLarge } = uploadSettings();
  if ((chosen.file?.size ?? 0) + (chosen.events?.size ?? 0) > mostBytes) return (form.explain({ error: tooLarge }), show());
  const another = chosen.file !== files.file;
  files = chosen;
  if (another) {
    if (!form.isLoaded()) form.set({});
    forgetFit();
    form.show(null);
    opened(undefined);
    Subjects.unfit();
    State.set({ pin: "", ...(raisedStep === State.get("time_step") && { time_step: lesson.defaults.time_step }) });
  }
  read();
}

/** @param {Files} given */
function body(given) {
  const made = new FormData();
  const recipe = given === files && files.file ? form.recipe() : {};
  for (const [key, value] of Object.entries({ ...given, ...recipe })) if (value) made.append(key, value);
  return made;
}

/** @type {(path: string, doing: string, given?: Files) => Promise<JobEnd | null>} */
function work(path, doing, given = files) {
  form.explain({});
  show(doing);
  part("progress").removeAttribute("value");
  return Job.run(path, body(given), ({ done, total }) => Object.assign(part("progress"), { max: total, value: done }));
}

function forgetFit() {
  Job.drop();
  Fit.forget();
  fittedExample = "";
  show();
}

async function read() {
  if (Fit.exist()) Subjects.unfit();
  forgetFit();
  if (!files.file) return form.show(null);
  const end = await work(`read?${State.parameters()}`, "Reading…");
  if (!end) return;
  needsEvents = end.key === "events" && !files.events;
  form.show(end);
  opened(end.result);
}

/** @param {Json} result */
function opened(result) {
  const sentences = [...(result?.understood ?? [])];
  if (result && Number(result.time_step) > Number(State.get("time_step"))) {
    State.set({ time_step: (raisedStep = result.time_step) });
    sentences.push(`The time step is raised to ${raisedStep} s, to fit.`);
  }
  setText(part("understood"), sentences.map(inWords).join(" "));
  isOpen = Boolean(result);
  // Exports repeat the reading that is on show, whatever has been typed since.
  const sent = body(files);
  Subjects.open(result ? { file: files.file?.name ?? "", subjects: result.subjects, form: sent } : null, Boolean(files.file));
  show();
}

/** @param {string} task */
async function fit(task) {
  fittedExample = files.file ? "" : example();
  const end = await work(`${task}?${State.parameters()}`, "Fitting…");
  if (!end) return;
  form.explain(end);
  show();
  if (!end.result) return;
  Object.assign(part("reading"), { open: false });
  Fit.show(end.result, Subjects.select);
  Subjects.select(files.file ? Subjects.current() : Number(State.get("mouse")) - 1);
}

/** @type {(role: keyof Files, file: File) => HTMLElement} */
function chip(role, file) {
  const options = Object.entries(ROLES).map(([value, label]) => new Option(label, value, false, value === role));
  const swap = () => choose({ file: files.events, events: files.file });
  const remove = { className: "icon dismiss", ariaLabel: `Remove ${file.name}`, onclick: () => choose({ ...files, [role]: undefined }) };
  const select = element("select", { ariaLabel: `Role of ${file.name}`, onchange: swap }, ...options);
  return element("span", { className: "chip" }, select, element("span", {}, file.name), element("button", remove));
}

/** @param {string} [doing] */
function show(doing) {
  const chips = /** @type {const} */ (["file", "events"]).flatMap((role) => (files[role] ? [chip(role, files[role])] : []));
  part("files").replaceChildren(...chips);
  const waiting = files.file ? "Not read yet" : files.events ? "Now open the recording. The figures are still synthetic." : invitation;
  setText(part("status"), doing ?? (isOpen ? "Only this tab can see it" : waiting));
  part("progress").hidden = part("cancel").hidden = !doing;
  part("close").hidden = !files.file;
  part("events").hidden = !files.file || Boolean(files.events);
  part("fit").hidden = Boolean(doing || (files.file && !isOpen));
  part("rank").toggleAttribute("disabled", Boolean(doing));
  part("file").classList.toggle("primary", !files.file);
  part("events").classList.toggle("primary", needsEvents);
}
