// The link: copied, embedded, or as a QR code.
import { $, element, setText } from "../view/dom.js";
import * as Live from "./live.js";
import { say } from "./notices.js";
import * as State from "./state.js";
import { caveat } from "./words.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

export const link = () => (State.slide() && State.deck?.link()) || State.link();

/** @type {(text: string, button: HTMLElement) => Promise<boolean>} */
export async function copyText(text, button) {
  if (!(await write(text, button))) return (prompt("Copy this:", text), false);
  button.dataset.label ??= button.textContent ?? "";
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label ?? ""), 1500);
  return true;
}

/**
 * Browsers allow copying only straight after a click, so this does not wait for the server.
 * @type {(make: () => string, button: HTMLElement) => Promise<void>}
 */
export async function copy(make, button) {
  const text = make();
  if (!(await copyText(text, button))) return;
  await Live.settled();
  if (caveat() && make() !== text) await write(make(), button);
  say("copied", "");
  say("copied", caveat() && `Link copied. ${caveat()}`);
}

/**
 * Pages on plain HTTP have no clipboard API, and a lecture hall's usually is one.
 * @type {(text: string, button: HTMLElement) => Promise<boolean>}
 */
async function write(text, button) {
  if (await navigator.clipboard?.writeText(text).then(() => true, () => false)) return true;
  const field = element("textarea", { value: text, readOnly: true, className: "offstage" });
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  return copied;
}

export function embedCode() {
  const frame = { src: State.link({ present: "true" }), title: document.title, allowFullscreen: true };
  return element("iframe", { ...frame, width: 1024, height: 640 }).outerHTML;
}

export async function open() {
  $("#loopback").hidden = !LOOPBACK.test(location.hostname);
  $("#qr").replaceChildren();
  /** @type {HTMLDialogElement} */ ($("#share-dialog")).showModal();
  await Live.settled();
  setText($("#link"), link());
  setText($("#share-caveat"), caveat());
  try {
    const { link: body, note } = (State.slide() && (await State.deck?.linkForCode())) || { link: link(), note: "" };
    setText($("#link"), body);
    setText($("#share-caveat"), `${caveat()} ${note}`.trim());
    const response = await fetch("qr", { method: "POST", body });
    if (!response.ok) return $("#qr").append((await response.json()).error);
    const src = `data:image/svg+xml,${encodeURIComponent(await response.text())}`;
    $("#qr").replaceChildren(element("img", { src, alt: "QR code of the link below" }));
  } catch {
    $("#qr").append("The server cannot be reached, so there is no QR code.");
  }
}
