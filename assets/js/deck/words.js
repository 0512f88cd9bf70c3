// A slide's words for the run on show: with its numbers, or withdrawn once the settings leave them.
import * as State from "../page/state.js";
import { $$, element } from "../view/dom.js";

/**
 * @param {string} html from the server, which lets no markup of the author's through
 * @param {Values | null} numbers null until they arrive
 */
export function filled(html, numbers) {
  const holder = element("div", { innerHTML: html });
  for (const quote of $$("[data-quote]", holder)) {
    const name = quote.dataset.quote ?? "";
    if (!numbers) quote.textContent = "…";
    else if (Object.hasOwn(numbers, name)) quote.textContent = numbers[name];
    else quote.classList.add("unknown");
  }
  return holder.innerHTML;
}

/** @param {string} text */
const plain = (text) => text && element("p", {}, text).outerHTML;

/** @type {DeckOnShow["words"]} */
export function wordsOf(slide) {
  const { drawn } = State;
  const run = slide.lesson && drawn?.forSlide?.number === Number(State.get("slide")) ? drawn.forSlide : null;
  /** @param {string} key */
  const own = (key) => filled(slide.html[key] ?? "", slide.lesson ? (run?.numbers ?? null) : {});
  /**
   * What a slide leaves unsaid comes from the experiment that it starts from.
   * @param {"question" | "answer" | "about"} key
   */
  const said = (key) => own(key) || plain((run && drawn?.[key]) || "");

  const changed = Object.entries(run?.settings ?? {}).filter(([key, [value]]) => value !== slide.values[key]);
  const departed = changed.filter(([key]) => !slide.free.includes(key)).map(([, [, worded]]) => worded);
  const hasOwn = ["text", "question", "answer"].some((key) => slide.html[key]);
  const notes = own("notes");
  if (hasOwn ? departed.length : run && drawn?.departure) {
    const departure = hasOwn ? `Changed from “${slide.name}”: ${departed.join("; ")}.` : drawn?.departure;
    return { html: { question: "", answer: "", about: "", notes }, departure };
  }
  const title = slide.lesson ? "" : element("h2", {}, slide.name).outerHTML;
  const text = own("text") && `<div class="lead">${own("text")}</div>`;
  const question = title + text + said("question") || (run ? plain(slide.name) : "");
  return { html: { question, answer: said("answer"), about: changed.length ? "" : said("about"), notes } };
}
