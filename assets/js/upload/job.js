// Sends a visitor's file to the server with a job to do, and follows the job until it ends.
import { fetchWhenFree } from "../page/busy.js";

const LOST = "The server cannot be reached, or the file has changed since it was chosen.";
// A job that was cancelled holds its place on the server for a moment.
const RETRY_MS = [300, 600, 1000, 2000, 3000, 5000, 5000, 10000];

/** @typedef {(progress: {done: number, total: number}) => void} OnProgress */

/**
 * The server answers in lines of JSON. The last holds a result, a question or an error.
 * @type {(response: Response, onProgress?: OnProgress) => Promise<JobEnd>}
 */
async function follow(response, onProgress) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let [last, preview, unfinished] = [null, undefined, ""];
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (!message.progress) last = message;
      else if (message.progress.preview) preview = message.progress.preview;
      else onProgress?.(message.progress);
    }
  }
  return { preview, ...(last ?? { error: "The server stopped before it had finished. Try again." }) };
}

/** @type {(path: string, body: FormData, signal?: AbortSignal, onProgress?: OnProgress) => Promise<JobEnd>} */
export async function ask(path, body, signal, onProgress) {
  try {
    const response = await fetchWhenFree(`upload/${path}`, { method: "POST", body, signal }, RETRY_MS);
    if (response.ok) return await follow(response, onProgress);
    const error = response.status === 413 ? "The host accepts no file this large." : "The server is not answering.";
    return await response.json().catch(() => ({ error }));
  } catch {
    return signal?.aborted ? {} : { error: LOST };
  }
}

/** @type {AbortController | undefined} */
let running;

/**
 * One job at a time, and the last one wins: a job that another replaces ends with null.
 * @type {(path: string, body: FormData, onProgress?: OnProgress) => Promise<JobEnd | null>}
 */
export async function run(path, body, onProgress) {
  cancel();
  const mine = (running = new AbortController());
  const end = await ask(path, body, mine.signal, onProgress);
  return running === mine ? end : null;
}

export const cancel = () => running?.abort();

/** Cancels the job, and its caller hears nothing more of it. */
export function drop() {
  cancel();
  running = undefined;
}
