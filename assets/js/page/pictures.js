// A panel as a picture for slides.
import { $$, bytesOf, element } from "../view/dom.js";
import { leastHeight } from "../view/look.js";
import { fitted, runName } from "../view/panels.js";
import { cameras } from "../view/viewpoint.js";

const [WIDTH, HEIGHT, SCALE, TITLE_HEIGHT] = [1280, 720, 1.6, 44];
const SVG = "http://www.w3.org/2000/svg";

/**
 * One for the run, and one for a pinned run that stands beside it.
 * @type {(drawn: Drawn, name: string, format: string) => Promise<Blob[]>}
 */
export function render({ panels, comparison }, name, format) {
  const { figure, twin, pinnedCaption } = panels[name];
  const pictures = [figure, twin].flatMap((each) => each ?? []).map(async (each, pinned) => {
    const height = Math.max(HEIGHT, leastHeight(each, WIDTH, SCALE));
    const titled = Boolean(comparison?.now && pinnedCaption);
    const picture = fitted(each, pinned > 0, WIDTH, height - (titled ? TITLE_HEIGHT : 0), SCALE);
    if (titled) addTitle(picture, twin ? runName(pinned > 0) : `${runName(false)} (solid). ${runName(true)} (dotted or hollow).`);
    if (picture.layout.scene) picture.layout.scene.camera = cameras.get(name) ?? picture.layout.scene.camera;
    const size = { width: WIDTH, height, scale: format === "png" ? 2 : 1 };
    const data = await Plotly.toImage(picture, { format, ...size, imageDataOnly: true });
    if (format === "svg") return new Blob([await vectorise(data)], { type: "image/svg+xml" });
    return new Blob([bytesOf(data)], { type: "image/png" });
  });
  return Promise.all(pictures);
}

/** @type {(figure: Figure, words: string) => void} */
function addTitle({ layout }, words) {
  // Settings hold users' text, and plotly reads markup.
  const text = element("p", {}, words).innerHTML;
  const size = Math.min(20, (1.9 * WIDTH) / words.length);
  layout.title = { text, font: { size }, x: 0.01, y: 1, yanchor: "top", pad: { t: 12 } };
  layout.margin.t += TITLE_HEIGHT;
}

/**
 * Plotly embeds a heat map as a bitmap, even in an SVG.
 * @param {string} text
 */
async function vectorise(text) {
  const picture = new DOMParser().parseFromString(text, "image/svg+xml");
  for (const image of /** @type {SVGImageElement[]} */ ($$("image", picture))) {
    const bitmap = element("img", { src: image.href.baseVal });
    await bitmap.decode();
    const [x, y, width, height] = ["x", "y", "width", "height"].map((key) => Number(image.getAttribute(key)));
    const group = picture.createElementNS(SVG, "g");
    group.setAttribute("transform", `translate(${x} ${y}) scale(${width / bitmap.width} ${height / bitmap.height})`);
    group.setAttribute("shape-rendering", "crispEdges");
    for (const [colour, outline] of rectangles(bitmap)) {
      const path = group.appendChild(picture.createElementNS(SVG, "path"));
      path.setAttribute("fill", colour);
      path.setAttribute("d", outline);
    }
    image.replaceWith(group);
  }
  return new XMLSerializer().serializeToString(picture);
}

/**
 * Per colour, an outline of the rectangles that it fills.
 * @param {HTMLImageElement} bitmap
 */
function rectangles(bitmap) {
  const { width, height } = bitmap;
  const context = /** @type {CanvasRenderingContext2D} */ (element("canvas", { width, height }).getContext("2d"));
  context.drawImage(bitmap, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const pixels = new Uint32Array(data.buffer);
  /** @param {number} y */
  const row = (y) => pixels.subarray(y * width, (y + 1) * width);
  const outlines = new Map();
  for (let top = 0, bottom = 1; top < height; top = bottom++) {
    const line = row(top);
    while (bottom < height && row(bottom).every((pixel, x) => pixel === line[x])) bottom++;
    for (let left = 0, right = 1; left < width; left = right++) {
      while (right < width && line[right] === line[left]) right++;
      const [red, green, blue, opacity] = data.subarray(4 * (top * width + left));
      const colour = `rgb(${red},${green},${blue})`;
      if (opacity) outlines.set(colour, `${outlines.get(colour) ?? ""}M${left} ${top}H${right}V${bottom}H${left}Z`);
    }
  }
  return outlines;
}
