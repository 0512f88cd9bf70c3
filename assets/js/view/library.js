// Scripts that are loaded when they are first needed.
import { element } from "./dom.js";

/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/** @param {string} src */
export function loadScript(src) {
  const loaded =
    loading.get(src) ??
    new Promise((onload, failed) => {
      const onerror = () => (loading.delete(src), failed(new Error(`${src} did not load`)));
      document.head.append(element("script", { src, onload, onerror }));
    });
  loading.set(src, loaded);
  return loaded;
}

/**
 * The whole of plotly takes a phone three times as long to load as its flat charts, so it waits for a surface.
 * @type {(addresses: Lesson["plotly"], solid: boolean) => Promise<unknown>}
 */
export const loadPlotly = ({ flat, whole }, solid) => loadScript(solid || loading.has(whole) ? whole : flat);

/** @param {Drawn} drawn */
export const hasSurface = (drawn) => Object.values(drawn.panels).some(({ figure }) => figure?.layout.scene);
