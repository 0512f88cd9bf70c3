// An exported deck as pages to print. Without the answers, each figure shows its set-up alone.
import { $, $$, element, root } from "../../view/dom.js";
import * as Panels from "../../view/panels.js";
import * as Player from "../../view/player.js";
import { drawnFrom, panel, saved, settingsOf } from "./saved.js";

const print = element("button", { className: "primary", disabled: true, onclick: () => window.print() }, "Drawing the figures…");
const pages = element("article", {}, element("header", {}, element("h1", {}, saved.title), print));
const easel = element("div", { className: "easel" }, element("div", { id: "player", hidden: true }), element("div", { id: "panels" }, panel));
root.classList.add("handout");
document.body.append(pages, easel);
Panels.start();
Player.start({ moved() {} });

/** @type {(className: string, html?: string) => HTMLElement[]} */
const words = (className, html) => (html ? [element("div", { className: `prose ${className}`, innerHTML: html })] : []);

/**
 * The panel as it would be on the slide, with pictures in place of its plots.
 * @type {(drawn: Drawn, trial: string | null) => Promise<HTMLElement>}
 */
async function figure(drawn, trial) {
  Panels.stop();
  Panels.load(drawn);
  Player.place(trial ? Number(trial) : null, !saved.answers);
  Panels.show(saved.answers ? "answer" : "question");
  const pictures = $$(".plot", panel).map(async (plot) => {
    const src = await Plotly.toImage(plot, { format: "svg", width: plot.clientWidth, height: plot.clientHeight });
    return element("div", {}, panel.matches(".paired") ? (plot.parentElement?.dataset.run ?? "") : "", element("img", { src, alt: plot.ariaLabel }));
  });
  const made = element("figure", {}, element("div", { className: "pictures" }, ...(await Promise.all(pictures))));
  made.dataset.panel = panel.dataset.panel;
  made.append($(".blocks", panel).cloneNode(true), element("figcaption", {}, $(".caption", panel).textContent ?? ""));
  return made;
}

const sections = [];
for (const [i, slide] of saved.slides.entries()) {
  const { text, question, answer, about } = slide.html;
  const section = element("section", {}, element("h2", {}, `${i + 1}. ${slide.name}`), ...words("lead", text), ...words("question", question));
  const drawn = slide.flat && drawnFrom(slide.flat);
  if (drawn) section.append(element("p", { className: "settings" }, settingsOf(slide, drawn, saved.answers)), await figure(drawn, slide.trial));
  section.append(...words("answer", answer), ...words("about", about));
  if (question && !saved.answers) section.append(element("div", { className: "blank" }));
  sections.push(section);
}
Panels.stop();
easel.remove();
pages.append(...sections);
Object.assign(print, { disabled: false, textContent: "Print" });
