// Opens any view of any lesson without loading the scripts again.
import { $, embedded } from "../view/dom.js";
import * as State from "./state.js";

/** @type {((arrived: Document) => void) | undefined} */
let replacePage;
/** @type {Promise<void> | null} The journey under way. A later one overtakes it. */
export let arriving = null;
let journeys = 0;

/** @param {(arrived: Document) => void} replace puts a lesson's page in place of this one */
export function start(replace) {
  replacePage = replace;
  addEventListener("popstate", () => go(location.href, { remember: false }));
}

/**
 * Resolves once the view is the page's state; its figures follow. With `remember`, Back returns here.
 * @type {(link: string, how?: {remember?: boolean}) => Promise<void>}
 */
export function go(link, { remember = true } = {}) {
  const journey = ++journeys;
  $("#panels").ariaBusy = "true";
  return (arriving = fetchPage(link).then((arrived) => {
    if (journey !== journeys) return;
    arriving = null;
    if (!arrived || !replacePage) return location[remember ? "assign" : "replace"](link);
    if (remember) {
      history.replaceState(null, "", State.link());
      history.pushState(null, "", link);
    }
    replacePage(arrived);
  }));
}

/**
 * Nothing, where only a real load will do: for the browser's own error page, a new release's
 * scripts, or a page that holds a visitor's files, which must not outlive it.
 * @param {string} link
 */
async function fetchPage(link) {
  if (State.lesson.takesFiles) return null;
  try {
    const arrived = new DOMParser().parseFromString(await (await fetch(link)).text(), "text/html");
    /** @type {Lesson} */
    const lesson = embedded("lesson", arrived);
    return lesson.release === State.lesson.release && !lesson.takesFiles ? arrived : null;
  } catch {
    return null;
  }
}
