// The answer form of a slide that holds an exercise. A miss gets the hint, and a second the run.
import * as Live from "../page/live.js";
import * as Slides from "../page/slides.js";
import * as State from "../page/state.js";
import { $, element, mapValues } from "../view/dom.js";
import { isGoal } from "./exercise-editor.js";
import { prose } from "./material.js";
import * as Progress from "./progress.js";

/**
 * @typedef {Progress.Named & {values: Values, free: string[]}} Slide
 * @typedef {{right: boolean, message: string, hint: string, result: string}} Verdict
 */

const TIMEOUT_MS = 20000;
let settings = "";
/** @type {Slide | null} */
let shown = null;
let wasRevealed = false;

/** @param {Slide | null} slide whose view is open */
export function show(slide) {
  $("#exercise")?.remove();
  [shown, wasRevealed] = [slide, State.get("stage") === "answer"];
  if (!slide?.exercise) return;
  settings = State.parameters();
  $("main").prepend(formFor(slide));
  showGoalsRun();
}

/** A goal is reached by watching the run, so only the answer's words wait. */
function showGoalsRun() {
  if ($("#exercise.goal") && State.stage() === "question") State.set({ stage: "play", trial: "" });
}

// Back at the question, the verdict would give the answer away.
State.subscribe(() => {
  const revealed = State.get("stage") === "answer";
  if (wasRevealed && !revealed && $("#exercise") && shown === State.slide()) queueMicrotask(() => show(shown));
  wasRevealed = revealed;
});

// A verdict holds only for the settings that it judged, whereas the hint still helps.
State.subscribe(() => {
  const form = $("#exercise.goal");
  if (!form || settings === State.parameters()) return;
  settings = State.parameters();
  const verdict = $(".feedback > b", form);
  // The words keep their room, so that the figure holds still under a slider.
  if (verdict) verdict.style.visibility = "hidden";
  // Reset goes back to the slide's question.
  queueMicrotask(showGoalsRun);
});

/** @param {Slide} slide */
function formFor(slide) {
  const goal = isGoal(slide.exercise);
  const guess = element("input", { type: "text", className: "typed", placeholder: "Your prediction", ariaLabel: "Your prediction", autocomplete: "off", maxLength: 40 });
  const check = element("button", { className: "primary" }, goal ? "Check my settings" : "Check");
  const solve = element("button", { type: "button", hidden: true }, "Show a solution");
  const feedback = element("div", { className: "feedback", role: "status" });
  const form = element("form", { id: "exercise", className: goal ? "goal" : "" }, ...(goal ? [] : [guess]), check, solve, feedback);
  /** @type {(tone: string, message: string, hint?: string) => void} */
  const say = (tone, message, hint) => {
    form.dataset.verdict = tone;
    feedback.replaceChildren(element("b", {}, message), ...(hint ? [prose(hint)] : []));
  };
  if (Progress.of(slide) === "solved") say("", "You have solved this one before.");

  let misses = 0;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await Live.settled();
    const judged = State.parameters();
    const verdict = await judge(slide, guess.value);
    form.ariaBusy = "false";
    if (!form.isConnected || judged !== State.parameters()) return;
    if (typeof verdict === "string") return say("refused", verdict);
    Progress.record(slide, verdict.right);
    const stuck = !verdict.right && ++misses > 1;
    solve.hidden = !(stuck && slide.exercise.solution);
    if (!verdict.right && (goal || !stuck)) return say("wrong", verdict.message, verdict.hint);
    say(verdict.right ? "right" : "wrong", verdict.right ? verdict.message : `Not this time. ${verdict.result}`);
    // The run takes the place of a phone's keyboard, and the clicker gets its keys back.
    guess.blur();
    guess.disabled = check.disabled = !goal;
    reveal();
  };
  solve.onclick = () => {
    State.set({ ...Object.fromEntries(slide.free.map((key) => [key, slide.values[key]])), ...mapValues(slide.exercise.solution, String) });
    solve.hidden = true;
    say("", "These settings reach the goal.");
    reveal();
  };
  return form;
}

const reveal = () => State.get("stage") === "answer" || Slides.reveal();

/**
 * @type {(slide: Slide, guess: string) => Promise<Verdict | string>} A string says why there is no verdict.
 */
async function judge({ lesson, exercise, values, free }, guess) {
  if (State.mistakes.size) return "One of your settings has a mistake. Put that right first.";
  const body = JSON.stringify({ exercise, start: String(new URLSearchParams(values)), settings: State.parameters(), free, guess });
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`api/${lesson}/check`, { method: "POST", headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const answer = await response.json();
    return response.ok ? answer : answer.error;
  } catch {
    return "The server cannot be reached. Please try again.";
  }
}
