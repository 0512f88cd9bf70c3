// Who a key belongs to. A control keeps only the keys that its visitor can mean for it, so that
// nothing done with the mouse leaves the clicker dead.
import { root, targetOf } from "./dom.js";

const NUMBER_KEYS = /^([\d.,eE+−-]|Backspace|Delete|Home|End|Enter|Arrow(Up|Down))$/;
// Whether the focus was moved by Tab, rather than left where a pointer put it.
let tabbed = false;

/** @param {KeyboardEvent} event */
function isForControl(event) {
  const [{ key }, target] = [event, targetOf(event)];
  const presenting = root.classList.contains("present");
  const sideways = key === "ArrowLeft" || key === "ArrowRight";
  if (key.startsWith("Page")) return !presenting;
  // An open menu.
  if (target.matches("input[data-expanded]")) return true;
  if (target.matches("#player [type=number]")) return key !== "." && NUMBER_KEYS.test(key);
  if (target.matches(".number .typed, .window .typed")) return NUMBER_KEYS.test(key) || (sideways && !presenting);
  if (target.matches("textarea, input:is([type=text], [type=number], :not([type])):not([readonly]), select")) return key !== "Escape";
  if (key === " ") return tabbed && target.matches("button, a, summary, input:not([type=range])");
  return sideways && target.matches(tabbed ? "input, [role=slider], .table" : presenting ? ":not(*)" : "[role=slider]");
}

/** @param {(key: string) => (() => unknown) | undefined} actionFor */
export function listen(actionFor) {
  addEventListener("pointerdown", () => (tabbed = false), true);
  // Capturing comes before the controls, which have their own uses for these keys.
  addEventListener(
    "keydown",
    (event) => {
      tabbed ||= event.key === "Tab";
      if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
      const action = actionFor(event.key.length === 1 ? event.key.toLowerCase() : event.key);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      // Leaving a field hands in what was typed; a button would take the key's release as a click.
      const typed = targetOf(event).matches(".typed, [type=number]");
      if (typed || !tabbed) targetOf(event).blur();
      if (!(typed && event.key === "Escape")) action();
    },
    true,
  );
}
