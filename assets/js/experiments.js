// Presets: the question, its answer, and the walk through the lecture.
const Experiments = (() => {
  // These belong to the visitor, unless the last experiment set them.
  const KEPT = ["present", "theme", "plot", "pin"];
  let lesson;
  let revealed = false;
  let answer = "";

  const start = (described) => (lesson = described);

  function open(values) {
    const kept = KEPT.concat(State.presenting() ? [] : ["focus"])
      .map((key) => [key, State.get(key)])
      .filter(([key, value]) => State.preset()?.values[key] !== value);
    const opened = { ...lesson.defaults, ...Object.fromEntries(kept), ...values };
    [revealed, answer] = [false, ""];
    if (document.activeElement.matches(".typed input, textarea")) document.activeElement.blur();
    Controls.shrinkSliders();
    Player.choose(opened.trial ? Number(opened.trial) : null);
    State.set(opened);
    Page.refresh();
  }

  const choose = (key) => open((lesson.presets.find((preset) => preset.key === key) ?? lesson.presets[0]).values);

  function walk(by) {
    const index = lesson.presets.indexOf(State.preset());
    const next = lesson.presets[index < 0 ? 0 : index + by];
    // A new slide starts clean.
    if (next) return open(State.presenting() ? { pin: "", ...next.values } : next.values);
    const doorway = by > 0 ? lesson.after : lesson.before;
    const style = ["present", "theme"].filter((key) => State.get(key) !== lesson.defaults[key]);
    if (doorway) location.assign([doorway, ...style.map((key) => `${key}=${State.get(key)}`)].join("&"));
  }

  function show(computed = answer) {
    const preset = State.preset();
    const changed = lesson.parameters.some((key) => preset?.values[key] !== State.get(key));
    const rewritten = lesson.editor && preset?.values[lesson.editor] !== State.get(lesson.editor);
    answer = computed;
    setText($("#about"), Page.latest().about ?? "");
    setText($("#question"), Page.latest().question ?? "");
    setText($("#answer"), revealed ? answer : "");
    const button = $("[data-action=reveal]");
    setText(button, revealed ? "Hide answer" : "Show answer");
    button.hidden = !preset || (!answer && Page.latest().answered === preset.key);
    $("[data-action=reset]").hidden = !changed;
  }

  function reveal() {
    revealed = !revealed;
    show();
  }

  return { start, choose, walk, show, reveal };
})();
