// A deck's slides as a list to choose from and reorder.
import { element } from "../view/dom.js";

/** @type {(name: string, label: string, onclick: () => void, disabled?: boolean) => HTMLElement} */
const icon = (name, label, onclick, disabled) => element("button", { className: `icon ${name}`, ariaLabel: label, title: label, onclick, disabled });

/**
 * @param {Entry[]} entries
 * @param {number} selected
 * @param {{select: (at: number) => void, move: (from: number, to: number) => void, remove: (at: number) => void}} act
 */
export function rows(entries, selected, act) {
  let dragged = -1;
  return entries.map((entry, at) => {
    const kind = element("small", {}, entry.lesson || "text");
    const name = element("button", { className: "name", onclick: () => act.select(at) }, element("span", {}, entry.name || "Unnamed"), kind);
    const drag = {
      draggable: true,
      ondragstart: () => (dragged = at),
      ondragend: () => (dragged = -1),
      ondragover: () => dragged < 0,
      ondrop: () => (act.move(dragged, at), false),
    };
    return element(
      "li",
      { ariaCurrent: String(at === selected), ...drag },
      name,
      icon("earlier", "Move up", () => act.move(at, at - 1), at === 0),
      icon("later", "Move down", () => act.move(at, at + 1), at === entries.length - 1),
      icon("dismiss", "Remove", () => act.remove(at)),
    );
  });
}
