// Unpacks a live response. wire.py describes the format.
const TYPES = { i2: Int16Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };
const MISSING = -32768;

/**
 * @param {ArrayBuffer} buffer
 * @returns {Drawn}
 */
export function decode(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(header, (_, value) =>
    value?.$ === "array" ? unpack(value, buffer, 4 + length + value.at) : value,
  );
}

/**
 * @param {{type: keyof TYPES, shape: number[], scale: number, columns?: number[]}} array
 * @param {ArrayBuffer} buffer
 * @param {number} start
 */
function unpack({ type, shape, scale, columns }, buffer, start) {
  const size = shape.reduce((a, b) => a * b);
  if (!columns) return nest(new TYPES[type](buffer, start, size), shape);
  const [first, last] = columns;
  const changes = new Int16Array(buffer, start, shape[0] * (last - first));
  const levels = new Int16Array(last);
  const values = new Float64Array(size);
  for (let row = 0, read = 0; row < size; row += size / shape[0]) {
    for (let column = first; column < last; column++) {
      levels[column] += changes[read++];
      values[row + column] = levels[column] === MISSING ? NaN : levels[column] * scale;
    }
  }
  return nest(values, shape);
}

/** @type {(values: Json, shape: number[]) => Json} */
function nest(values, [count, ...inner]) {
  if (!inner.length) return values;
  const size = values.length / count;
  return Array.from({ length: count }, (_, i) => nest(values.subarray(i * size, (i + 1) * size), inner));
}
