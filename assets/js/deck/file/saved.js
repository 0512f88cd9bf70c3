// What an exported deck holds, and the one panel that draws it. decks/export.py writes the file.
import { bytesOf, element, embedded } from "../../view/dom.js";
import * as Look from "../../view/look.js";
import { decode } from "../../view/wire.js";

/**
 * `flat` and `solid` are live responses, with a map and with a surface. Text alone has neither.
 * @typedef {{name: string, html: Values, trial: string | null, flat?: string, solid?: string, design?: string, settings?: string[]}} SavedSlide
 * @type {{title: string, answers: boolean, look: Lesson["look"], slides: SavedSlide[]}}
 */
export const saved = embedded("deck");
Look.configure(saved.look);

/** @param {string} name */
const part = (name) => element("div", { className: name });
export const panel = element(
  "section",
  { className: "panel card", style: "--width: 12; --height: 1" },
  element("header", {}, element("h2")),
  part("plots"),
  part("blocks"),
  element("p", { className: "caption" }),
);
panel.dataset.panel = "";

/**
 * A response for the panel, which takes the name of the one that it holds.
 * @param {string} encoded
 */
export function drawnFrom(encoded) {
  const drawn = decode(bytesOf(encoded).buffer);
  [panel.dataset.panel] = Object.keys(drawn.panels);
  return drawn;
}

/**
 * What the live page's controls and notices would tell. The run's warning waits for the answer.
 * @type {(slide: SavedSlide, drawn: Drawn | undefined, revealed: boolean) => string}
 */
export function settingsOf({ design, settings = [] }, drawn, revealed) {
  const pin = drawn?.comparison?.now && drawn.comparison.summary;
  return [design, settings.join("; "), pin, revealed && drawn?.warning].filter(Boolean).join("\n");
}
