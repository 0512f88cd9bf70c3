// Draws and exports a visitor's own subject. uploads/held.py and unchanged.py are the other half.
import * as Job from "./job.js";

const BLOCK = 8192;
const NOT_HELD = 409;

/** The arrays of the last response, and the hash of each block of them. */
let last = { arrays: new Uint8Array(), blocks: "" };

/** @param {Subject[]} subjects */
const tickets = (subjects) => ({ "Dopascope-Tickets": subjects.map(({ ticket }) => ticket).join(" ") });

/**
 * The subjects travel only if the server has let go of them, and unchanged arrays not at all.
 * @type {(subjects: Subject[], query: string, signal?: AbortSignal) => Promise<Response>}
 */
export async function draw(subjects, query, signal) {
  const known = last;
  const headers = { ...tickets(subjects), "Dopascope-Blocks": known.blocks };
  /** @param {string} body */
  const send = (body) => fetch(`upload/live?${query}`, { method: "POST", headers, body, signal });
  let response = await send("");
  if (response.status === NOT_HELD) response = await send(subjects.map(({ pack }) => pack).join("\n"));
  if (!response.ok) return response;

  const body = await response.arrayBuffer();
  const arrays = new Uint8Array(body, 4 + new DataView(body).getUint32(0, true));
  const [blocks, before] = [response.headers.get("Dopascope-Blocks") ?? "", known.blocks.split(" ")];
  blocks.split(" ").forEach((hash, place) => {
    if (hash && hash === before[place]) arrays.set(known.arrays.subarray(place * BLOCK, (place + 1) * BLOCK), place * BLOCK);
  });
  last = { arrays: arrays.slice(), blocks };
  return new Response(body, { headers: response.headers });
}

/** @type {(path: string, form: FormData, signal?: AbortSignal) => Promise<Response>} */
export async function download(path, form, signal) {
  const end = await Job.ask(`export/${path}`, form, signal);
  return end.result ? new Response(end.result.text) : Response.json(end, { status: 400 });
}

/** @param {Subject[]} subjects */
export function forget(subjects) {
  last = { arrays: new Uint8Array(), blocks: "" };
  if (subjects.length) fetch("upload/forget", { method: "POST", headers: tickets(subjects), keepalive: true }).catch(() => {});
}
