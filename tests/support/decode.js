// Runs the page's own decoder for live.py: a line of base64 in, a line of JSON out.
import { createInterface } from "node:readline";
import { decode } from "../../assets/js/view/wire.js";

/** A typed array, or a table of them, as its shape and its bytes. */
function packed(_, value) {
  const shape = [];
  let inner = value;
  for (; Array.isArray(inner); inner = inner[0]) shape.push(inner.length);
  if (!ArrayBuffer.isView(inner)) return value;
  const rows = [value].flat(Infinity).map((row) => Buffer.from(row.buffer, row.byteOffset, row.byteLength));
  const dtype = inner.constructor.name.replace("Array", "").toLowerCase();
  return { dtype, shape: [...shape, inner.length], bytes: Buffer.concat(rows).toString("base64") };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(decode(new Uint8Array(Buffer.from(line, "base64")).buffer), packed));
}
