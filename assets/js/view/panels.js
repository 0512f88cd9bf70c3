// The panels: what a live response holds, drawn at the player's frame and the slide's stage.
import * as Blocks from "./blocks.js";
import { conceal } from "./conceal.js";
import { $, $$, debounced, element, root, setText, targetOf } from "./dom.js";
import { at, moves } from "./frames.js";
import * as Look from "./look.js";
import * as Player from "./player.js";
import * as Plot from "./plot.js";
import { upright } from "./screen.js";
import * as Viewpoint from "./viewpoint.js";

const PRESENT_SCALE = 1.85;
const STILL_AFTER_MS = 250;

/** @type {Pick<Drawn, "panels" | "timeline" | "comparison">} */
const NOTHING = { panels: {}, timeline: null, comparison: null };
let drawn = NOTHING;
/** @type {Stage} */
let stage = "answer";
let dragging = false;
const outOfSight = new WeakSet();
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) outOfSight[isIntersecting ? "delete" : "add"](target);
});
const sizes = new ResizeObserver(() => settleSoon());

const sections = () => $$("[data-panel]");
/** @type {(section: HTMLElement) => Panel | undefined} */
const panelIn = (section) => drawn.panels[section.dataset.panel ?? ""];
const onSlide = () => root.classList.contains("present") && !upright.matches;
// Slides are 1280 × 720. An embedded or a larger view keeps their proportions.
const scale = () => (onSlide() ? Math.max(1, PRESENT_SCALE * Math.min(innerHeight / 720, innerWidth / 1024)) : 1);

export const isDragging = () => dragging;

/** Whether there is anything to watch while the player runs. */
export const canPlay = () =>
  Boolean(drawn.timeline) && Object.values(drawn.panels).some(({ figure, blocks }) => moves([figure, blocks]));

/** @param {() => void} [contextLost] is called when the browser takes a surface's WebGL context away */
export function start(contextLost) {
  for (const section of sections()) {
    sight.observe(section);
    sizes.observe($(".plots", section));
    Viewpoint.watch(section, settleSoon);
    section.addEventListener("webglcontextlost", () => recover(section, contextLost), true);
  }
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) addEventListener(type, grip, true);
}

/** @type {(section: HTMLElement, told?: () => void) => void} */
function recover(section, told) {
  $$(".plot", section).forEach(Plot.clear);
  told?.();
  settleSoon();
}

/** Before the panels leave the page. */
export function stop() {
  $$(".plot").forEach(Plot.clear);
  for (const observer of [sight, sizes]) observer.disconnect();
  Viewpoint.cameras.clear();
  drawn = NOTHING;
}

/** @param {Event} event */
function grip(event) {
  const held = event.type === "pointerdown" && Boolean(targetOf(event).closest(".slider, [type=range]"));
  // A drag on a plot ends here too, and may have zoomed it.
  if (!held) settleSoon();
  dragging = held;
}

/** @param {typeof drawn} response */
export function load(response) {
  drawn = response;
  sections().forEach(arrange);
  $("#panels").classList.toggle("single", Object.keys(drawn.panels).length === 1);
  // The player goes on to the end of the longer run.
  const [own, pinned] = [drawn.timeline, drawn.comparison?.timeline];
  Player.load(own && { ...own, frames: Math.max(own.frames, pinned?.frames ?? 0) });
}

export function resetViewpoints() {
  sections().forEach(Viewpoint.forget);
  settleSoon();
}

/** @param {HTMLElement} section */
function arrange(section) {
  const panel = panelIn(section);
  const count = [panel?.figure, panel?.twin].filter(Boolean).length;
  const plots = $(".plots", section);
  for (const extra of $$(".plot", plots).slice(count)) {
    Plot.clear(extra);
    extra.parentElement?.remove();
  }
  section.hidden = !panel;
  if (!panel) return;
  setText($("h2", section), panel.title);
  while (plots.children.length < count) plots.append(element("div", {}, element("div", { className: "plot", role: "img" })));
  section.classList.toggle("paired", count > 1);
  section.classList.toggle("wide", Boolean(panel.figure?.layout.meta.wide));
  plots.hidden = !count;
  $$(".plot", plots).forEach((plot, twin) => {
    plot.dataset.figure = twin ? `${panel.name}-pinned` : panel.name;
    plot.parentElement?.setAttribute("data-run", runName(Boolean(twin)));
    // The caption that follows says what it shows.
    plot.ariaLabel = `Figure: ${panel.title}${twin ? ", pinned run" : ""}`;
  });
}

/** @param {boolean} pinned */
export function runName(pinned) {
  const [name, settings] = pinned ? ["Pinned", drawn.comparison?.pinned] : ["Now", drawn.comparison?.now];
  return settings ? `${name}: ${settings}` : name;
}

/** @type {(value: Json, pinned?: boolean) => Json} */
function filled(value, pinned = false) {
  const timeline = pinned ? drawn.comparison?.timeline : drawn.timeline;
  return at(value, Player.frame(), (timeline?.frames ?? 1) - 1);
}

// Once a slide has played to its end, no trial is left to hold back.
const showsWhole = () => stage === "answer" || (stage === "play" && Player.isAtEnd());

/** @type {(figure: Figure, pinned: boolean, width: number, height: number, size: number) => Figure} */
export function fitted(figure, pinned, width, height, size) {
  const now = filled(figure, pinned);
  return Look.fit(showsWhole() ? now : conceal(figure, now, stage === "play"), width, height, size);
}

/** @param {Panel} panel */
function captionOf({ caption, conclusion, hint, pinnedCaption }) {
  if (stage === "question" || (stage === "play" && !moves(caption))) return "";
  const own = [filled(caption), stage === "answer" ? conclusion : "", hint].filter(Boolean).join(" ");
  const pinned = pinnedCaption && filled(pinnedCaption, true);
  if (!pinned || !drawn.comparison?.now) return own;
  // How to read the figure is said once.
  return `Now: ${own}\nPinned: ${pinned.replace(/ \([^()]*\)\.$/, (/** @type {string} */ key) => (own.includes(key) ? "." : key))}`;
}

/**
 * Everything is measured before anything is drawn, so that the page is laid out only once.
 * @type {(chosen: HTMLElement[], exact: boolean) => void}
 */
function paint(chosen, exact) {
  const shown = chosen.filter(panelIn).map((section) => ({ section, panel: /** @type {Panel} */ (panelIn(section)) }));
  for (const { section, panel } of shown) {
    const blocks = showsWhole() ? panel.blocks : stage === "play" ? panel.blocks.filter(moves) : [];
    Blocks.show($(".blocks", section), filled(blocks));
    setText($(".caption", section), captionOf(panel));
  }
  const jobs = shown.flatMap(({ section, panel }) =>
    $$(".plot", section).flatMap((plot, twin) => {
      const [box, figure] = [plot.parentElement, twin ? panel.twin : panel.figure];
      if (!box?.clientWidth || !figure) return [];
      const least = Look.leastHeight(figure, box.clientWidth, scale());
      box.style.setProperty("--least", `${least}px`);
      return { section, plot, figure: fitted(figure, twin > 0, box.clientWidth, box.clientHeight, crowded(least, box)) };
    }),
  );
  for (const { section, plot, figure } of jobs) {
    Plot.show(plot, figure, { exact, dragging: dragging && !exact, camera: Viewpoint.cameraOf(section) });
  }
  if (exact) shown.forEach(({ section }) => Viewpoint.offerWayBack(section));
}

/**
 * A slide cannot grow, so a figure that needs more room than it has there gets smaller type.
 * @type {(least: number, box: HTMLElement) => number}
 */
function crowded(least, box) {
  const room = Math.min(least ? box.clientHeight / least : 1, box.clientWidth / (330 * scale()));
  return onSlide() ? Math.max(0.85, scale() * Math.min(1, room)) : 1;
}

const settle = () => paint(sections(), true);
const settleSoon = debounced(() => Player.isPlaying() || dragging || settle(), STILL_AFTER_MS);
// A hand that rests on a slider gets its true scales too, a little later.
const settleLater = debounced(() => dragging && settle(), 4 * STILL_AFTER_MS);

/** @param {Stage} next */
export function show(next = stage) {
  // Whatever a new stage conceals has to go at once, in sight or not.
  const everywhere = next !== stage;
  stage = next;
  /** @param {HTMLElement} section */
  const urgent = (section) => everywhere || !outOfSight.has(section) || !$$(".plot", section).every(Plot.isDrawn);
  paint(sections().filter(urgent), false);
  settleSoon();
  settleLater();
}
