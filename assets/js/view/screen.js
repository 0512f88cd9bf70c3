// The kind of screen. The style sheets ask the same questions.

/** One column, with the controls docked below it. */
export const upright = matchMedia("(max-width: 560px), (max-width: 760px) and (orientation: portrait)");
/** Room for one panel at a time: a phone, held either way. */
export const small = matchMedia("(max-width: 760px), (max-height: 500px)");
export const touch = matchMedia("(pointer: coarse)");
