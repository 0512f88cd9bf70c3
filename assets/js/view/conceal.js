// A figure before a slide's answer: its set-up, and in play the trials so far.
// Whatever figures/grid.py has not marked is held back, so a new mark gives nothing away.
import { moves } from "./frames.js";

/**
 * @param {Figure} figure with its stand-ins, which tell what follows the player
 * @param {Figure} filled the same figure at the player's frame
 * @param {boolean} playing
 * @returns {Figure}
 */
export function conceal(figure, filled, playing) {
  const { given, clocks } = filled.layout.meta;
  const data = filled.data.map((trace, i) => {
    if (given.traces.includes(i)) return trace;
    const clock = [trace.xaxis, trace.yaxis, trace.xaxis ? "" : "scene"].find((axis) => axis in clocks);
    if (playing && clock) return upTo(trace, clock[0] === "x" ? "x" : "y", clocks[clock]);
    return playing && moves(figure.data[i]) ? trace : blank(trace);
  });
  const annotations = filled.layout.annotations.flatMap((/** @type {Json} */ label, /** @type {number} */ i) => {
    if (playing && moves(figure.layout.annotations[i])) return label;
    return i in given.labels ? { ...label, ...given.labels[i] } : [];
  });
  return { data, layout: { ...filled.layout, annotations } };
}

/**
 * Plotly drops axes that no trace uses.
 * @param {Json} trace
 */
const blank = ({ xaxis, yaxis }) =>
  xaxis ? { type: "scatter", x: [], y: [], xaxis, yaxis } : { type: "scatter3d", x: [], y: [], z: [] };

/**
 * @param {Json} trace
 * @param {"x" | "y"} side the one that counts trials
 * @param {number} now
 */
function upTo(trace, side, now) {
  /** @type {number[]} */
  const trials = Array.from(trace[side]);
  const limit = now + 1e-6 * Math.abs(now);
  if (trace.type === "heatmap" || trace.type === "surface") {
    // A row may pool several trials, and waits for the last of them.
    const reach = (trials[1] - trials[0] || 1) / 2;
    const unseen = new Float64Array(trace.z[0].length).fill(NaN);
    return { ...trace, z: trials.map((trial, row) => (trial + reach <= limit ? trace.z[row] : unseen)) };
  }
  const cut = { ...trace };
  for (const key of ["x", "y", "z"].filter((each) => each in trace)) {
    // A bar keeps its place, since its colour and its text go by that.
    cut[key] =
      trace.type === "bar"
        ? trials.map((trial, i) => (key === side || trial <= limit ? trace[key][i] : NaN))
        : trace[key].filter((/** @type {number} */ _, /** @type {number} */ i) => !(trials[i] > limit));
  }
  return cut;
}
