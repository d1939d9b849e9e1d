// How grades are shown.

import { h } from "../../../drawing/dom.js";
import { ERRORS } from "../../../drawing/graph.js";

/** Each grade's sign, and its name in a table. @type {Record<string, Pair<string>>} */
export const GRADES = {
  great: ["!", "Great"],
  best: ["★", "Best"],
  good: ["✓", "Good"],
  book: ["≡", "Book"],
  inaccuracy: ["?!", "Inaccuracies"],
  mistake: ["?", "Mistakes"],
  blunder: ["??", "Blunders"],
};

/** @param {Move | undefined} move */
export function isError(move) {
  return ERRORS.includes(move?.mark?.grade ?? "");
}

/** @param {string} grade */
export function gradeSign(grade) {
  return (
    grade in GRADES && h("i", { class: `sign ${grade}`, "aria-hidden": "true" }, GRADES[grade][0])
  );
}

/** A move with its number: "12… Nf6". @param {Move} move */
export function numbered({ number, mover, text }) {
  return `${number}${mover ? "…" : "."} ${text}`;
}
