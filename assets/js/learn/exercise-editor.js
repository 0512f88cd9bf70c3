// The fields with which a deck's author turns a slide into an exercise.
import { element } from "../view/dom.js";

const KINDS = { "": "No exercise", predict: "Predict a number", goal: "Reach a goal with the slide's controls" };
/** @type {Record<string, Record<string, string>>} */
const NUMBERS = {
  predict: { tolerance: "May be off by (if blank, a tenth of the answer)" },
  goal: { at_least: "At least", at_most: "At most" },
};
const NO_BOUND = "Give the goal a bound, or two. Until then the slide asks for a prediction.";
const NO_SOLUTION = "To offer a solution: show this slide, reach the goal, and come back here.";

/** @param {Json} exercise */
export const isGoal = (exercise) => (exercise.at_least ?? exercise.at_most) != null;

/** @type {(text: string, field: HTMLElement) => HTMLElement} */
export const labelled = (text, field) => element("label", {}, element("span", {}, text), field);

/**
 * `onChange` gets the exercise's table, or nothing for none, as it is typed.
 * `moved` gives the slide's controls that the page has at other values.
 * @type {(exercise: Json, choices: SlideChoices, moved: () => Values, onChange: (exercise?: Json) => void) => HTMLElement}
 */
export function editor(exercise, { measures, numbers: values, controls }, moved, onChange) {
  const kind = element("select", { name: "kind" }, ...Object.entries(KINDS).map(([value, text]) => new Option(text, value)));
  kind.value = exercise ? (isGoal(exercise) ? "goal" : "predict") : "";
  const names = [...new Set([exercise?.measure ?? [], ...measures].flat())];
  const measure = element("select", { name: "measure" }, ...names.map((name) => new Option(`${name} = ${values[name] ?? "?"}`, name)));
  const numbers = Object.entries(NUMBERS).flatMap(([of, fields]) =>
    Object.entries(fields).map(([name, text]) => {
      const input = element("input", { type: "number", step: "any", name, className: "typed", value: exercise?.[name] ?? "" });
      return { of, input, label: labelled(text, input) };
    }),
  );
  const hint = element("textarea", { name: "hint", className: "typed", maxLength: 2000, value: exercise?.hint ?? "" });
  const missing = element("p", { className: "notice", role: "status" }, NO_BOUND);
  const bounds = element("div", { className: "pair" }, ...numbers.map(({ label }) => label));
  /** @type {Values} */
  let solution = exercise?.solution ?? {};
  const solved = element("span", { className: "hint" });
  const take = element("button", { onclick: () => ((solution = moved()), oninput()) }, "Use the page's settings");
  const solving = element("div", { className: "row" }, solved, take);
  const rest = element("div", {}, labelled("The number", measure), bounds, missing, solving, labelled("Hint after a wrong answer", hint));

  function read() {
    const given = numbers.filter(({ of, input }) => of === kind.value && input.value !== "");
    numbers.forEach(({ of, label }) => (label.hidden = of !== kind.value));
    [rest.hidden, missing.hidden] = [!kind.value, kind.value !== "goal" || given.length > 0];
    const asked = { measure: measure.value, ...Object.fromEntries(given.map(({ input }) => [input.name, input.valueAsNumber])) };
    const settings = Object.entries(solution).map(([key, value]) => `${controls[key] ?? key} ${value}`);
    solved.textContent = settings.length ? `Solution: ${settings.join("; ")}` : NO_SOLUTION;
    solving.hidden = !isGoal(asked);
    return { ...asked, ...(isGoal(asked) && settings.length && { solution }), ...(hint.value && { hint: hint.value }) };
  }

  read();
  function oninput() {
    const table = read();
    onChange(kind.value ? table : undefined);
  }
  return element("div", { className: "exercise-editor", oninput }, labelled("Exercise", kind), rest);
}
