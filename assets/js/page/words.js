// What the page says: the question and its answer, and whatever is amiss.
import { $, element, root, setText } from "../view/dom.js";
import * as Live from "./live.js";
import { say } from "./notices.js";
import * as State from "./state.js";
import { lesson } from "./state.js";

export function show() {
  showExperiment();
  showTrouble();
  if (lesson.editor) showReadBack();
  const { notices, warning, comparison } = State.drawn ?? {};
  say("snapped", notices);
  say("warning", State.stage() === "answer" ? warning : "");
  say("pin", comparison?.summary, { tone: "calm", action: { label: "Unpin", run: () => State.set({ pin: "" }) } });
}

/** @type {WeakMap<HTMLElement, string>} */
const written = new WeakMap();

/**
 * `html` comes from the server's renderer, which keeps users' text as text.
 * @type {(target: HTMLElement, text: string, html?: string) => void}
 */
function write(target, text, html) {
  if (html === undefined) {
    if (written.delete(target)) target.replaceChildren();
    setText(target, text);
  } else if (written.get(target) !== html) written.set(target, (target.innerHTML = html));
}

function showExperiment() {
  const slide = State.slide();
  /** @type {Partial<Drawn>} */
  const words = (slide ? State.deck?.words(slide) : State.drawn) ?? {};
  const [answer, about] = [words.html?.answer ?? words.answer, words.html?.about ?? words.about];
  const revealed = State.get("stage") === "answer";
  write($("#question"), words.question ?? "", words.html?.question);
  setText($("#departure"), words.departure ?? "");
  for (const key of /** @type {const} */ (["answer", "about"])) {
    write($(`#${key}`), (revealed && words[key]) || "", revealed ? words.html?.[key] : undefined);
  }
  // The lesson's first panel only stands in for a choice, and nobody misses it.
  const chosen = (State.get("focus") || State.preset()?.panel) && State.focus();
  const lacking = words.html && Live.isCurrent() && chosen && !State.drawn?.available.includes(chosen);
  const title = lacking && $(`[data-action=focus][data-value="${chosen}"]`).textContent;
  say("panel", lacking ? `These settings have no “${title}” panel, so another is shown.` : "");
  const [reveal, reset] = [$("[data-action=reveal]"), $("[data-action=reset]")];
  setText(reveal, `${revealed ? "Hide" : "Show"} ${answer || about ? "answer" : "result"}`);
  reveal.hidden = !(answer || about || State.presenting());
  const own = State.origin() ?? lesson.defaults;
  reset.hidden = !State.mistakes.size && lesson.parameters.every((key) => own[key] === State.get(key));
}

function showReadBack() {
  const parts = State.drawn?.readBack ?? [];
  const lines = parts.map(([name, words]) => element("p", {}, element("b", {}, name && `${name}: `), words));
  const box = $("#editor-words");
  if (box.textContent !== lines.map((line) => line.textContent).join("")) box.replaceChildren(...lines);
}

function showTrouble() {
  const inEditor = State.mistakes.get(lesson.editor ?? "");
  if (lesson.editor) setText($("#editor-error"), inEditor?.message ?? "");
  const others = [...State.mistakes].filter(([key]) => key !== lesson.editor);
  const kept = others.length === 1 ? State.get(others[0][0]) : "";
  const keep = () => (others.forEach(([key]) => State.mistakes.delete(key)), State.notify());
  const action = { label: /^[\d.e-]{1,8}$/.test(kept) ? `Keep ${kept}` : "Undo", run: keep };
  say("refused", others.map(([, { message }]) => message), { tone: "error", action });
  say("server", Live.trouble, { tone: "error" });
  root.classList.toggle("stale", Boolean(inEditor) || (Boolean(Live.trouble) && !Live.isCurrent()));
}

/** What to tell someone who takes a link or a file away, if it is not all that they asked for. */
export function caveat() {
  const labels = [...State.mistakes.keys()].map((key) => `“${lesson.fields[key].label}”`).join(" and ");
  const mistaken = labels && `This has the last valid ${labels}, as the figures do. What you typed there has a mistake.`;
  const behind = Live.own && `${Live.own.file} stays behind: a link shows these settings on synthetic data, and a script needs the file beside it.`;
  return [mistaken, behind].filter(Boolean).join(" ");
}
