// Sends a visitor's file to the server with a job to do, and follows the job until it ends.
// @ts-nocheck
import { $ } from "./view/dom.js";

export const UploadJob = (() => {
  const LOST = { error: "The server cannot be reached, or the file has changed since it was chosen." };
  let running;

  // The server answers in lines of JSON. The last holds a result, a question or an error.
  async function ask(path, body, signal, onProgress) {
    const response = await fetch(`upload/${path}`, { method: "POST", body, signal });
    if (!response.ok) {
      const error = response.status === 413 ? "The host accepts no file this large." : "The server is not answering.";
      return response.json().catch(() => ({ error }));
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [last, unfinished] = [null, ""];
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const lines = chunk.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if (message.progress) onProgress?.(message.progress);
        else last = message;
      }
    }
    return last ?? { error: "The server stopped before it had finished. Try again." };
  }

  // One job at a time. The answer is empty if the job is cancelled, and null if another replaces it.
  async function run(path, body) {
    cancel();
    const mine = (running = new AbortController());
    const bar = $("#upload-progress");
    bar.removeAttribute("value");
    const advance = ({ done, total }) => Object.assign(bar, { max: total, value: done });
    const last = await ask(path, body, mine.signal, advance).catch(() => (mine.signal.aborted ? {} : LOST));
    return running === mine ? last : null;
  }

  const cancel = () => running?.abort();

  return { ask, run, cancel };
})();
