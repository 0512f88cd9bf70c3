// Files to take away.
const Export = (() => {
  function download(blob, name) {
    const href = URL.createObjectURL(blob);
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  function open() {
    for (const row of $$("[data-picture]")) {
      const figure = Stage.panel(row.dataset.picture)?.figure;
      row.hidden = !figure;
      const vector = $("[data-value^=svg]", row);
      vector.disabled = Boolean(figure?.layout.scene);
      vector.title = vector.disabled ? "A 3D view is not a vector drawing. Switch it to Map." : "";
    }
    $("#export-status").textContent = "";
    $("#export-dialog").showModal();
  }

  async function save(lesson, form, panel) {
    const status = $("#export-status");
    status.textContent = "Preparing the file…";
    try {
      const files = panel ? await Pictures.render(panel, form) : [await make(lesson, form)];
      const name = ["dopascope", lesson.slug, panel && Stage.panel(panel).name].filter(Boolean).join("-");
      files.forEach((file, pinned) => download(file, `${name}${pinned ? "-pinned" : ""}.${form}`));
      status.textContent = "";
    } catch (error) {
      status.textContent = `The file could not be made: ${error.message}`;
    }
  }

  async function make(lesson, form) {
    if (form === "html") return new Blob([await snapshot(lesson)], { type: "text/html" });
    const response = await Live.request(form, State.parameters());
    if (!response.ok) throw new Error((await response.json()).error);
    return response.blob();
  }

  async function snapshot(lesson) {
    const read = (name) => fetch(`static/${lesson.release}/${name}`).then((file) => file.text());
    const [style, ...scripts] = await Promise.all(["style.css", "plotly.js", "view.js"].map(read));
    const { body, comparison, warning } = Page.latest();
    const cameras = Object.fromEntries($$(".plot").map((plot) => [plot.dataset.figure, Plot.camera(plot)]));
    const encoded = btoa(Array.from(new Uint8Array(body), (byte) => String.fromCharCode(byte)).join(""));
    const trial = State.get("trial") ? Number(State.get("trial")) : null;
    const panels = $("#panels").cloneNode(true);
    $$(".plots > *, .blocks > *, .tools, button", panels).forEach((part) => part.remove());
    $$(".clickable", panels).forEach((panel) => panel.classList.remove("clickable"));

    const file = document.implementation.createHTMLDocument(document.title);
    Object.assign(file.documentElement, { lang: "en", className: "snapshot" });
    file.documentElement.dataset.theme = State.get("theme");
    const note = (text) => element("p", { className: "footnote" }, text);
    const script = (properties, text) => element("script", properties, text.replaceAll("</script", "<\\/script"));
    const charset = element("meta");
    charset.setAttribute("charset", "utf-8");
    file.head.prepend(charset, $("meta[name=viewport]").cloneNode(), element("style", {}, style));
    file.body.append(
      element(
        "main",
        { className: "stage" },
        element("header", {}, $("h1").cloneNode(true), element("div", { id: "player" })),
        element("p", {}, $("#question").textContent),
        panels,
        note([warning, comparison?.summary, $(".footnote").textContent].filter(Boolean).join(" ")),
        note(`Made with Dopascope: ${lesson.slug}?${State.parameters()}`),
      ),
      script({ id: "snapshot", type: "application/json" }, JSON.stringify({ look: lesson.look, body: encoded, trial, cameras })),
      ...[...scripts, "openSnapshot();"].map((text) => script({}, text)),
    );
    return `<!DOCTYPE html>\n${file.documentElement.outerHTML}`;
  }

  return { open, save, download };
})();
