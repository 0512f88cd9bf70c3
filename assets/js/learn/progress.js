// Which exercises this visitor has tried and solved. It never leaves the browser.

const KEY = "dopascope.progress";
const VERSION = 1;

/**
 * @typedef {{lesson: string, name: string, exercise: Json}} Named
 * @typedef {"tried" | "solved"} Standing
 */

/** @type {{version: number, exercises: Record<string, Standing>}} It serves alone if storage is refused. */
let kept = { version: VERSION, exercises: {} };

/** @param {Named} slide */
const keyOf = ({ lesson, name, exercise }) => JSON.stringify([lesson, name, exercise.measure]);

/**
 * Starts from what is stored, since another tab may have added to it.
 * @param {(exercises: Record<string, Standing>) => Record<string, Standing>} [change]
 */
function access(change) {
  let stored = null;
  try {
    stored = JSON.parse(localStorage.getItem(KEY) ?? "null");
  } catch {
    // Storage is refused, or holds nothing that can be read.
  }
  if (stored?.version === VERSION && stored.exercises) kept = stored;
  if (!change) return kept.exercises;
  kept.exercises = change(kept.exercises);
  try {
    // What a later Dopascope wrote is left for it.
    if (!(stored?.version > VERSION)) localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // Progress then lasts as long as the page.
  }
  return kept.exercises;
}

/** @type {(slide: Named) => Standing | undefined} */
export const of = (slide) => access()[keyOf(slide)];

/** @type {(slide: Named, right: boolean) => void} */
export function record(slide, right) {
  access((all) => ({ ...all, [keyOf(slide)]: right || all[keyOf(slide)] === "solved" ? "solved" : "tried" }));
}

/** @param {Named[]} slides */
export function forget(slides) {
  const keys = slides.map(keyOf);
  access((all) => Object.fromEntries(Object.entries(all).filter(([key]) => !keys.includes(key))));
}
