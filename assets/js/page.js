// Starts the page, and carries each change from the controls to the server and to the stage.
const Page = (() => {
  const lesson = embedded("lesson");
  const opening = embedded("opening");
  const root = document.documentElement;
  let latest = { available: [], panels: {} };
  let started;
  // Resolves once the components are in the document.
  const ready = new Promise((resolve) => (started = resolve));

  function mount() {
    State.start(lesson, opening.values);
    Look.configure(lesson.look);
    Experiments.start(lesson);
    Controls.prepare(lesson, lesson.layout);
    applyStyle();
    const poll = () => ($("#panels") ? start() : setTimeout(poll, 10));
    poll();
    return lesson.layout;
  }

  function start() {
    for (const { name, clickable } of lesson.panels) {
      $(`[data-panel="${name}"]`).classList.toggle("clickable", clickable);
    }
    Stage.start();
    Player.start((trial) => {
      State.set({ trial: String(trial) });
      State.writeAddress();
    });
    Player.choose(State.get("trial") ? Number(State.get("trial")) : null);
    Actions.start(lesson);
    Controls.watchTyping();
    Live.start(lesson, { drawn, refused, trouble, waiting, outdated });
    Notices.say("link", opening.notices);
    refresh();
    started();
  }

  function change(changes) {
    if (!Object.keys(changes).length) return;
    Actions.releaseFocus();
    if (changes.preset) return Experiments.choose(changes.preset);
    State.set(changes);
    refresh();
  }

  function refresh() {
    Live.update();
    Controls.show();
    Experiments.show();
    State.writeAddress();
    if (applyStyle()) Stage.show();
    $$("[data-action=focus]").forEach((tab) => (tab.ariaPressed = tab.dataset.value === State.focus()));
    setText($("[data-action=pin]"), State.get("pin") ? "Unpin" : "Pin");
    setText($("[data-action=present]"), State.presenting() ? "Exit" : "Present");
    $("[data-action=theme]").ariaPressed = State.get("theme") === "dark";
  }

  // Whether the theme or the slide view has changed.
  function applyStyle() {
    const theme = State.get("theme");
    if (root.dataset.theme === theme && root.classList.contains("present") === State.presenting()) return false;
    root.dataset.theme = theme;
    root.classList.toggle("present", State.presenting());
    setTimeout(() => dash_clientside.set_props("provider", { forceColorScheme: theme }));
    return true;
  }

  function drawn(response, body, asked) {
    latest = { ...response, body, answered: asked.preset };
    explain();
    Notices.say("server", "");
    Notices.say("snapped", response.notices);
    Notices.say("warning", response.warning);
    const unpin = { label: "Unpin", run: () => change({ pin: "" }) };
    Notices.say("pin", response.comparison?.summary, { tone: "calm", action: unpin });
    for (const tab of $$("[data-action=focus]")) {
      tab.hidden = Boolean(tab.dataset.value) && !response.available.includes(tab.dataset.value);
    }
    Controls.show();
    Experiments.show(asked.preset === State.get("preset") ? response.answer : "");
    State.writeAddress();
    Stage.load(response.panels);
    Player.load(response.timeline);
    root.dataset.updates = Number(root.dataset.updates ?? 0) + 1;
  }

  // A mistake in the editor is shown under it, and any other above the panels.
  function explain({ error = "", key } = {}) {
    const inEditor = Boolean(key) && lesson.editor === key;
    if ($("#editor-error")) setText($("#editor-error"), inEditor ? error.replace(`${key}: `, "") : "");
    Notices.say("refused", inEditor ? "" : error, { tone: "error" });
    Controls.markInvalid(key);
  }

  function refused(reason) {
    Notices.say("server", "");
    explain(reason);
  }

  const trouble = (cause) =>
    Notices.say("server", `${cause} Your settings are kept, and the page keeps trying.`, { tone: "error" });

  const waiting = (busy) => ($("#panels").ariaBusy = busy);

  // The server was upgraded, and these scripts may not understand it.
  function outdated() {
    location.replace(State.link(Object.fromEntries(lesson.parameters.map((key) => [key, State.get(key)]))));
    return { trouble: "The server has been updated, so the page is reloading." };
  }

  const changed = () => change(Controls.read(dash_clientside.callback_context.triggered));
  window.dash_clientside = { ...window.dash_clientside, page: { mount, changed } };

  return { change, refresh, ready, latest: () => latest };
})();
