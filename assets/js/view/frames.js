// Fills in the stand-ins of figures/playback.py for one frame of the player. figures/frames.py does
// the same for Python, and a browser test holds the two equal.
import { isRecord, mapValues } from "./dom.js";

/** @type {(rows: Json, frame: number) => Json} */
const held = (rows, frame) => rows[Math.min(frame, rows.length - 1)];

/** @type {Record<string, (standIn: Json, frame: number, last: number) => Json>} */
const FILL = {
  row({ table, index, repeat }, frame) {
    const row = held(table, index ? held(index, frame) : frame);
    return repeat ? new Float64Array(repeat).fill(row) : row;
  },
  slice: ({ values, starts, ends }, frame) => values.slice(starts ? held(starts, frame) : 0, held(ends, frame)),
  padded({ values, start, length }, frame) {
    const row = new Float64Array(length);
    row.set(at(values, frame), start);
    return row;
  },
  scaled: ({ values, factor }, frame) => Float64Array.from(at(values, frame), (v) => Number(v) * factor),
  banded({ values }, frame) {
    const first = Float64Array.from(at(values, frame));
    return Array.from(first, (_, row) => first.map((__, column) => first[column - row] ?? 0));
  },
  strokes({ values, slot, rank, counts, stroke }, frame) {
    const shown = at(counts, frame);
    const points = [];
    for (let i = 0; i < values.length; i++) {
      if (rank[i] < shown[slot[i]]) points.push(values[i] + stroke[0], values[i] + stroke[1], NaN);
    }
    return Float64Array.from(points);
  },
  text: ({ template, values }, frame, last) =>
    String(template).replace(/\{(\d+)(:\+)?\}/g, (_, i, signed) => formatNumber(at(values[i], frame, last), signed)),
  frame: ({ first }, frame, last) => first + Math.min(frame, last),
};

/**
 * A fresh copy of `value` that shares its tables of numbers. `last` is its run's last frame,
 * which the player passes when a longer run is compared with it.
 * @type {(value: Json, frame: number, last?: number) => Json}
 */
export function at(value, frame, last = Infinity) {
  if (Array.isArray(value)) return ArrayBuffer.isView(value[0]) ? value : value.map((item) => at(item, frame, last));
  if (!isRecord(value)) return value;
  return value.$ ? FILL[value.$](value, frame, last) : mapValues(value, (item) => at(item, frame, last));
}

/**
 * Whether it holds a stand-in.
 * @type {(value: Json) => boolean}
 */
export function moves(value) {
  if (Array.isArray(value)) return value.some(moves);
  return isRecord(value) && Boolean(value.$ || Object.values(value).some(moves));
}

/**
 * Three decimals, or two digits for a number that would otherwise read as zero.
 * @type {(value: number | string, signed?: boolean) => string}
 */
export function formatNumber(value, signed) {
  if (typeof value !== "number") return value;
  const size = Math.abs(value);
  let text = String(Number(value.toFixed(3)));
  if (size && size < 0.01) text = String(Number(value.toPrecision(2)));
  if (size && (size < 1e-4 || size >= 1e6)) text = value.toExponential(1);
  return (signed && value > 0 ? "+" : "") + text.replaceAll("-", "−");
}
