// A visitor's own file. It stays in this page's memory and travels with each request that needs it.
// @ts-nocheck
import * as Live from "./page/live.js";
import * as Slides from "./page/slides.js";
import * as State from "./page/state.js";
import { UploadJob } from "./upload-job.js";
import { UploadOptions } from "./upload-options.js";
import { FitResults } from "./upload-results.js";
import { $, element, setText } from "./view/dom.js";

export const start = (() => {
  let settings, invitation;
  // The chosen files; what the server made of them; the subject on show.
  let files = {};
  let opened = null;
  let subject = 0;
  let needsEvents = false;

  const part = (name) => $(`#upload-${name}`);

  function start() {
    const bench = $("#upload");
    if (!bench) return;
    settings = JSON.parse(bench.dataset.settings);
    invitation = part("status").textContent;
    for (const key of ["file", "events"]) {
      const input = element("input", { type: "file", accept: settings.accept, name: key, hidden: true });
      input.onchange = () => {
        if (input.files.length) choose(key === "file" ? { file: input.files[0] } : { ...files, events: input.files[0] });
        input.value = "";
      };
      bench.append(input);
      part(key).onclick = () => input.click();
    }
    UploadOptions.start(settings.options, read);
    part("cancel").onclick = UploadJob.cancel;
    part("close").onclick = () => choose({});
    part("fit").onclick = fit;
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        bench.classList.toggle("receiving", type === "dragover");
        if (type === "drop") dropped([...event.dataTransfer.files]);
      });
    }
    // The browser would otherwise keep the file, for whoever presses Back.
    addEventListener("pagehide", () => files.file && choose({}));
  }

  // Of two files, the larger is the signal and the smaller its events. They may come one by one.
  function dropped(given) {
    if (given.length > 2) return UploadOptions.explain({ error: "Drop one recording, alone or with its event times." });
    const isSecond = needsEvents && given.length === 1 && given[0].size < files.file.size;
    const [file, events] = (isSecond ? [files.file, ...given] : given).sort((a, b) => b.size - a.size);
    if (file) choose(events ? { file, events } : { file });
  }

  function choose(chosen) {
    const tooLarge = Object.values(chosen).reduce((sum, file) => sum + file.size, 0) > settings.mostBytes;
    if (tooLarge) return UploadOptions.explain({ error: settings.tooLarge });
    const another = chosen.file !== files.file;
    files = chosen;
    if (another) {
      UploadOptions.reset();
      // Values fitted to one recording mean nothing for the next.
      if (FitResults.exist()) Slides.choose(State.get("preset"));
      FitResults.forget();
      needsEvents = false;
      subject = 0;
      open(null);
    }
    read();
  }

  function form() {
    const body = new FormData();
    for (const [key, value] of [...Object.entries(files), ...UploadOptions.values()]) body.append(key, value);
    return body;
  }

  async function work(path, doing, finish) {
    UploadOptions.explain({});
    show(doing);
    const last = await UploadJob.run(path, form());
    if (!last) return;
    needsEvents = last.key === "events";
    UploadOptions.explain(last);
    finish(last.result);
    show();
  }

  function read() {
    FitResults.forget();
    if (files.file) return work("read", "Reading…", (result) => open(result ?? null));
    UploadJob.cancel();
    UploadOptions.explain({});
  }

  const fit = () =>
    work(`fit?${State.parameters()}`, "Fitting…", (result) => {
      if (!result) return;
      FitResults.show(result, select);
      select(result.rows.find((row) => row.current)?.subject ?? subject);
    });

  function open(result) {
    opened = result;
    setText(part("understood"), result?.understood.join(" ") ?? "");
    const subjects = result?.subjects ?? [];
    part("subjects").replaceChildren(...subjects.map(({ name }, number) => element("button", { onclick: () => select(number) }, name)));
    part("subjects").hidden = subjects.length < 2;
    for (const key of settings.exampleKeys) $(`[data-param="${key}"]`)?.classList.toggle("unused", Boolean(result));
    document.documentElement.classList.toggle("own-data", Boolean(result));
    select(subject < subjects.length || !result ? subject : 0);
    show();
  }

  function select(number) {
    subject = number;
    [...part("subjects").children].forEach((each, place) => (each.ariaPressed = place === number));
    State.set(FitResults.valuesFor(number) ?? {});
    Live.useTransport(opened ? transport : null);
  }

  async function transport(kind, query, signal) {
    if (kind === "live") return fetch(`upload/live?${query}`, { method: "POST", body: opened.subjects[subject].pack, signal });
    const last = await UploadJob.ask(`export/${subject}/${kind}?${query}`, form(), signal);
    return last.result ? new Response(last.result.text) : Response.json(last, { status: 400 });
  }

  function show(doing) {
    const names = Object.values(files).map((file) => file.name).join(" and ");
    const state = doing ?? (opened ? "open in this tab only" : "not read yet, so the figures are still synthetic");
    setText(part("status"), names ? `${names}: ${state}` : (doing ?? invitation));
    part("progress").hidden = part("cancel").hidden = !doing;
    part("close").hidden = part("events").hidden = part("reading").hidden = !files.file;
    part("fit").hidden = Boolean(doing || (files.file && !opened));
    part("file").classList.toggle("primary", !files.file);
    part("events").classList.toggle("primary", needsEvents);
  }

  return start;
})();
