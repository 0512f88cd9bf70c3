// Keeps the Dash sliders, menus and switches in step with the state.
import { $, $$, setText } from "../view/dom.js";
import * as State from "./state.js";
import { lesson } from "./state.js";
import * as Widgets from "./widgets.js";

/**
 * `props` are those that Dash is known to have; `reach` is how far a slider has been stretched.
 * @typedef {{id: {prop: string, kind: string, key: string}, props: Json, reach: number[]}} Control
 * @type {Map<string, Control>}
 */
const controls = new Map();

/** This lesson's widgets with their first values, for Dash to draw. */
export function prepared() {
  controls.clear();
  return lesson.widgets.map((widget) => {
    const { id } = widget.props;
    const control = { id, props: {}, reach: [] };
    control.props = propsFor(control);
    // Dash spells an object id with its keys in order.
    controls.set(JSON.stringify(id, Object.keys(id).sort()), control);
    return { ...widget, props: { ...widget.props, ...control.props } };
  });
}

/** @param {string} key */
const labelsFor = (key) => Object.values(State.drawn?.panels ?? {}).find((panel) => panel.choices[key])?.choices[key] ?? [];

/** @param {Control} control */
function propsFor(control) {
  const { kind, key } = control.id;
  if (kind === "switch") return { checked: State.get(key) === "true" };
  if (key === "plot") return { value: State.plot(), disabled: !State.hasWebGL() };
  if (kind === "choice") return { value: State.get(key) || (key === "preset" ? null : "") };
  if (kind !== "list") return sliderProps(control);
  const labels = labelsFor(key);
  if (Array.isArray(labels)) {
    const data = labels.map((label, i) => ({ value: String(i + 1), label }));
    return { data, value: String(Math.min(Number(State.get(key)), data.length)) };
  }
  const data = Object.entries(labels).map(([value, label]) => ({ value, label }));
  return { data, value: Object.hasOwn(labels, State.get(key)) ? State.get(key) : (data[0]?.value ?? null) };
}

/** @param {Control} control */
function sliderProps(control) {
  const keys = control.id.key.split(",");
  const values = keys.map((key) => Number(State.get(key) || (State.ifBlank(key)[0] ?? NaN)));
  const ends = lesson.fields[keys[0]].slider ?? [];
  const [low, high, step] = ends.map((end) => (typeof end === "string" ? Number(State.get(end)) : end));
  if (![...values, low, high, step].every(Number.isFinite) || step <= 0) return {};
  // A typed value may lie past the slider's end. The slider stretches to any that is valid,
  // and stays stretched while it is dragged back.
  if (typeof ends[1] !== "string") {
    const reached = values.filter((_, i) => State.isValid(keys[i]));
    const kept = control.id.kind === "slider" && values[0] !== control.props.value ? [] : control.reach;
    control.reach = [Math.min(low, ...reached, ...kept), Math.max(high, ...reached, ...kept)];
  }
  const [min, max] = control.reach.length ? control.reach : [low, high];
  const onTrack = values.map((value) => Math.max(min, Math.min(value, max)));
  return { value: control.id.kind === "window" ? onTrack : onTrack[0], min, max, step };
}

/**
 * A rule's key may name several parameters, as in `a|b`, of which any will do.
 * @param {string} key
 */
const applies = (key) =>
  Object.entries(lesson.fields[key]?.applies_when ?? {}).every(([others, values]) =>
    others.split("|").some((other) => values.includes(State.get(other))),
  );

export function show() {
  for (const control of Widgets.ready ? controls.values() : []) {
    const changes = Object.entries(propsFor(control)).filter(
      ([prop, value]) => JSON.stringify(value) !== JSON.stringify(control.props[prop]),
    );
    if (!changes.length) continue;
    Object.assign(control.props, Object.fromEntries(changes));
    Widgets.set(control.id, Object.fromEntries(changes));
  }
  for (const wrapper of $$(".control[data-param]")) {
    const key = wrapper.dataset.param ?? "";
    wrapper.hidden = !applies(key) || (wrapper.matches(".list") && Object.keys(labelsFor(key)).length < 2);
  }
  // The control that the question is about, or else the first, is always in view.
  const offered = $$(".controls .control:not([hidden])");
  const keys = State.slide()?.controls;
  /** @param {string | undefined} key */
  const controlOf = (key) => offered.find((each) => each.dataset.param === key || $(`[data-param="${key}"]`, each));
  const chosen = keys?.flatMap((key) => controlOf(key) ?? []);
  const featured = chosen ? chosen[0] : (controlOf(State.preset()?.control) ?? offered[0]);
  for (const each of $$(".controls .control")) {
    each.classList.toggle("featured", each === featured);
    each.classList.toggle("chosen", Boolean(chosen?.includes(each)));
  }
  $(".controls").classList.toggle("chosen", Boolean(keys));
  $(".controls").classList.toggle("with-editor", Boolean(keys?.includes(lesson.editor ?? "")));
  nameFolded();
}

/** A setting out of sight would otherwise shape the run unnoticed. */
export function nameFolded() {
  const folded = Object.entries(State.drawn?.settings ?? {}).filter(
    ([key]) => key !== lesson.editor && !$$(`[data-param="${key}"]`).some((each) => each.offsetParent),
  );
  setText($("#folded"), folded.length ? `Also set: ${folded.map(([, words]) => words).join("; ")}` : "");
}

/**
 * What the visitor changed. Controls also report back the values that `show` gave them.
 * @param {{prop_id: string, value: Json}[]} triggered
 */
export function read(triggered) {
  /** @type {Values} */
  const changes = {};
  for (const { prop_id: propId, value } of triggered) {
    const control = controls.get(propId.slice(0, propId.lastIndexOf(".")));
    if (!control || value == null || String(value) === String(control.props[control.id.prop])) continue;
    control.props[control.id.prop] = value;
    const values = [value].flat().map((each) => String(typeof each === "number" ? Number(each.toPrecision(12)) : each));
    control.id.key.split(",").forEach((key, i) => (changes[key] = values[i]));
  }
  return changes;
}
