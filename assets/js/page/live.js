// Keeps one request in flight, and the latest values win. Dash's own callbacks drop every
// response that a newer call has overtaken, so on a slow network a drag would never repaint.
import { $ } from "../view/dom.js";
import { hasSurface, loadPlotly } from "../view/library.js";
import { isDragging } from "../view/panels.js";
import { decode } from "../view/wire.js";
import * as State from "./state.js";
import { lesson } from "./state.js";

const TIMEOUT_MS = 20000;
// A large run that takes longer than this cannot follow a drag, and waits for its end.
const SLOW_MS = 600;
const RETRY_MS = [300, 1000, 2000, 4000];
// Asking again would not help. Servers and proxies refuse a long address in several ways.
const REFUSALS = [400, 413, 414, 431];
const TOO_LONG = "These settings make the link too long. Unpin, or shorten them.";

/** @typedef {(kind: string, query: string, signal?: AbortSignal) => Promise<Response>} Transport `kind` is live, json, csv or py. */
/** @typedef {{body?: ArrayBuffer, response?: Drawn, error?: string, key?: string, retry?: boolean}} Outcome */

/** Why the figures do not follow the controls, if no one value is to blame. */
export let trouble = "";
let [askedQuery, drawnQuery] = ["", ""];
let [inFlight, slow] = [false, false];
let [failures, retry] = [0, 0];
/** @type {string[]} */
const clicks = [];
/** @type {(() => void)[]} */
const waiting = [];

/** @type {Transport} */
export function ask(kind, query, signal) {
  const path = { live: `live/${lesson.slug}`, json: `api/${lesson.slug}` }[kind] ?? `api/${lesson.slug}.${kind}`;
  return fetch(`${path}?${query}${kind === "live" ? `&release=${lesson.release}` : ""}`, { signal });
}
/** @type {Transport} */
export let request = ask;
/** @typedef {{file: string, subject: string} | null} OwnData */
/** @type {OwnData} The visitor's own data, while those are on show. */
export let own = null;

/**
 * A page that holds a visitor's file sends it along by replacing the requests; null undoes that.
 * @param {Transport | null} replacement
 * @param {OwnData} data
 */
export function useTransport(replacement, data = null) {
  [request, own] = [replacement ?? ask, data];
  askedQuery = drawnQuery = "";
  update();
}

for (const type of ["online", "pointerup", "pointercancel"]) addEventListener(type, () => update());

/** On each lesson's page. */
export function start() {
  askedQuery = drawnQuery = trouble = "";
  clicks.length = 0;
  const focus = State.focus();
  const expected = lesson.panels.filter(({ name, onDashboard }) => (focus ? name === focus : onDashboard));
  // Plotly travels with the first response, and `send` reports it if it fails.
  loadPlotly(lesson.plotly, expected.some(({ solid }) => solid) && State.plot() === "surface").catch(() => {});
}

/** Whether the figures are those of the settings. */
export const isCurrent = () => drawnQuery === State.queryOf(State.request());

/** @returns {Promise<void>} Resolves once the server has answered for the settings, or failed to. */
export const settled = () => new Promise((resolve) => (inFlight ? waiting.push(resolve) : resolve()));

/** @type {(panel: string, point: number[]) => void} */
export function click(panel, point) {
  clicks.push([panel, ...point.map((value) => value.toPrecision(7))].join().replaceAll("+", ""));
  update();
}

export async function update() {
  const asked = State.request();
  const query = State.queryOf(asked);
  if (inFlight || (slow && isDragging()) || (query === askedQuery && !clicks.length)) return;
  clearTimeout(retry);
  [inFlight, askedQuery, $("#panels").ariaBusy] = [true, query, "true"];
  const [clicked, sent, askedOf] = [clicks[0], performance.now(), lesson];
  const outcome = await send(clicked ? `${query}&click=${clicked}` : query);
  slow = Boolean(outcome.response?.heavy) && performance.now() - sent > SLOW_MS;
  trouble = "";
  if (askedOf !== lesson) {
    inFlight = false;
    update();
  } else if (outcome.retry) {
    trouble = `${outcome.error} Your settings are kept, and the page keeps trying.`;
    // The page is told first, or its own call to `update` would ask again at once.
    State.notify();
    [inFlight, askedQuery] = [false, ""];
    retry = setTimeout(update, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  } else {
    [inFlight, failures] = [false, 0];
    if (clicked) clicks.shift();
    receive(asked, outcome);
  }
  if (inFlight) return;
  $("#panels").ariaBusy = "false";
  waiting.splice(0).forEach((resolve) => resolve());
}

/** @type {(asked: Values, outcome: Outcome) => void} */
function receive(asked, { body, response, error = "", key }) {
  if (body && response) {
    drawnQuery = State.queryOf({ ...asked, ...response.clicked });
    // A click's response is already that of the values which it set.
    if (askedQuery) askedQuery = drawnQuery;
    State.accept(asked, response, body);
  } else if (!State.refuse(asked, key, error)) {
    trouble = error;
    State.notify();
  }
}

/**
 * @param {string} query
 * @returns {Promise<Outcome>}
 */
async function send(query) {
  try {
    const response = await request("live", query, AbortSignal.timeout(TIMEOUT_MS));
    const release = response.headers.get("Dopascope-Release");
    if (release && release !== lesson.release) {
      // These scripts may not understand the new server.
      // `location.replace` would not reload an address that has a deck after its #.
      history.replaceState(null, "", State.link());
      location.reload();
      return { error: "The server has been updated, so the page is reloading.", retry: true };
    }
    if (response.ok) {
      const body = await response.arrayBuffer();
      const drawn = decode(body);
      await loadPlotly(lesson.plotly, hasSurface(drawn));
      return { body, response: drawn };
    }
    const reason = await response.json().catch(() => ({}));
    if (REFUSALS.includes(response.status)) return { error: TOO_LONG, ...reason };
    return { error: reason.error ?? `The server answered with status ${response.status}.`, retry: true };
  } catch {
    return { error: "The server cannot be reached.", retry: true };
  }
}
