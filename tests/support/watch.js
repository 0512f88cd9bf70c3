// Runs before a page's own scripts, so that a test can wait for the page and not for the clock.
{
  // The page's pauses, such as that before an exact redraw, are all shorter. Its deadlines are longer.
  const LONGEST_PAUSE_MS = 1000;
  // React, Dash and the observers of size and sight each hand their work on within a frame.
  const QUIET_FRAMES = 3;
  const { setTimeout, clearTimeout, fetch } = window;
  const [timers, requests] = [new Set(), new Set()];

  const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
  const $ = (selector, root = document) => root.querySelector(selector);
  const load = (name) => import(new URL(`../${name}`, $("script[type=module]").src));
  const frame = () => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));

  window.setTimeout = (action, delay, ...given) => {
    const timer = setTimeout(() => (timers.delete(timer), action(...given)), delay);
    if (!(delay >= LONGEST_PAUSE_MS)) timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => (timers.delete(timer), clearTimeout(timer));

  const counted = (promise) => (requests.add(promise), promise.finally(() => requests.delete(promise)));
  // While `heldReplies` is a list, each live reply waits for a call of the function that it adds.
  async function fetchAndHold(path, how) {
    const response = await fetch(path, how);
    if (String(path).startsWith("live/") && window.heldReplies) await new Promise((pass) => window.heldReplies.push(pass));
    return response;
  }
  window.fetch = (path, how) => counted(fetchAndHold(path, how));
  for (const name of ["arrayBuffer", "blob", "json", "text"]) {
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      return counted(read.call(this));
    };
  }
  // On a busy machine a sound server may miss the page's deadlines. The test has its own.
  AbortSignal.timeout = () => new AbortController().signal;

  const isInTransition = () => document.getAnimations().some((each) => each instanceof CSSTransition);
  const ownWork = () => (timers.size && "a timer") || (isInTransition() && "a transition");

  async function anyWork() {
    if (!$("html[data-updates][data-ready]:not(.deck-awaited)")) return "its first figures, widgets or deck";
    const parts = $$("[data-module]").map((part) => part.dataset.module);
    const [Live, Navigation] = await Promise.all(["page/live.js", "page/navigation.js", ...parts].map(load));
    const isAsking = requests.size || Navigation.arriving || $("#panels").ariaBusy !== "false";
    return (isAsking && "the server") || (Live.trouble.includes("keeps trying") && Live.trouble) || ownWork();
  }

  async function outlast(work) {
    for (let quiet = 0; quiet < QUIET_FRAMES; ) {
      await frame();
      window.awaited = await work();
      quiet = window.awaited ? 0 : quiet + 1;
    }
    return true;
  }

  Object.assign(window, { $, $$, load, settled: () => outlast(anyWork), idle: () => outlast(ownWork) });
}
