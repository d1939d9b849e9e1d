// All that can be done to one move: marks, a comment, arrows, promoting, deleting and copying.

import { h, Region } from "../../../drawing/dom.js";
import { button, chips, copy, dialog, toast } from "../widgets.js";
import { numbered } from "./grades.js";

/** @import { Sitting } from "./sitting.js" */
/** @import { Icon } from "../widgets.js" */

/** A move has at most one of each row. Each is a number in PGN, a sign and its meaning. @type {[number, string, string][][]} */
const MARKS = [
  [
    [3, "!!", "Brilliant move"],
    [1, "!", "Good move"],
    [5, "!?", "Interesting move"],
    [6, "?!", "Dubious move"],
    [2, "?", "Mistake"],
    [4, "??", "Blunder"],
  ],
  [
    [18, "+−", "$0 is winning"],
    [16, "±", "$0 is better"],
    [14, "+=", "$0 is slightly better"],
    [10, "=", "Equal"],
    [13, "∞", "Unclear"],
    [15, "=+", "$1 is slightly better"],
    [17, "∓", "$1 is better"],
    [19, "−+", "$1 is winning"],
  ],
];
/** @type {Pair<string>[]} */
const PENS = [
  ["G", "Green"],
  ["R", "Red"],
  ["B", "Blue"],
  ["Y", "Yellow"],
];
const EDGE_PIXELS = 8;

/** @param {string} label @param {Icon} icon @param {string | (() => unknown)} action */
export function item(label, icon, action) {
  return button(label, action, { icon, class: "quiet" });
}

/** @param {Sitting} sitting @param {Move} move @param {MouseEvent} [near] */
export function moveMenu(sitting, move, near) {
  const { state, mainLine, isContested } = sitting;
  const node = move.id;
  const isVariation = node > 0 && !mainLine.includes(move);
  const hasSenior = sitting.pathTo(move).some(({ id, parent }) => {
    const { children } = state.moves[parent];
    const senior = state.moves[children[children.indexOf(id) - 1]];
    return senior && !mainLine.includes(senior);
  });
  const remove = () => {
    sitting.send("prune", { node });
    toast(`${move.text} has been deleted.`, () => sitting.send("restore", { node }));
  };
  const sketch = () => {
    if (node !== state.cursor) sitting.send("go_to", { node });
    sitting.choose({ pen: "G" });
    scrollTo(0, 0);
  };
  const mayDelete = isVariation || (node > 0 && state.source === "analysis");
  const entries = [
    sitting.mayComment &&
      item("Comment on this move", "pencil", () => sitting.choose({ commenting: node })),
    !isContested && item("Draw arrows and circles", "arrow", sketch),
    hasSenior &&
      sitting.owns("raise") &&
      item("Promote this variation", "up", () => sitting.send("raise", { node })),
    isVariation &&
      sitting.owns("promote") &&
      item("Make this the main line", "upload", () => sitting.send("promote", { node })),
    mayDelete && sitting.owns("prune") && item("Delete this move and what follows", "bin", remove),
    node > 0 && item("Copy the moves up to here", "copy", () => copy(movetext(sitting, move))),
  ];
  const box = dialog(
    node ? numbered(move) : "Before the first move",
    node > 0 && sitting.owns("annotate") && MARKS.map((row) => markRow(sitting, move, row)),
    h("div", { class: "menu" }, entries),
  );
  box.classList.add("popup");
  if (!(near && matchMedia("(pointer: fine)").matches)) return;
  const fit = (/** @type {number} */ wanted, /** @type {number} */ room) =>
    `${Math.max(EDGE_PIXELS, Math.min(wanted, room - EDGE_PIXELS))}px`;
  box.style.margin = `${fit(near.clientY, innerHeight - box.offsetHeight)} 0 0 ${fit(near.clientX, innerWidth - box.offsetWidth)}`;
}

/** @param {Sitting} sitting @param {Move} move @param {[number, string, string][]} row */
function markRow(sitting, { id, nags }, row) {
  const others = nags.filter((nag) => nag && !row.some(([number]) => number === nag));
  const buttons = row.map(([nag, sign, meaning]) => {
    const title = meaning.replace(/\$(\d)/, (_, side) => sitting.state.roles[side]);
    const isOn = nags.includes(nag);
    const mark = () =>
      sitting.send("annotate", { node: id, nags: isOn ? others : [...others, nag] });
    return button(sign, mark, {
      title,
      "aria-label": `${sign} ${title}`,
      "aria-pressed": `${isOn}`,
    });
  });
  return h("div", { class: "marks" }, buttons);
}

/** With the tags that another program needs to read it. @param {Sitting} sitting @param {Move} last */
function movetext(sitting, last) {
  const { moves, game_tags } = sitting.state;
  const words = sitting.pathTo(last).map(({ number, mover, text, parent }) => {
    const isNumbered = !parent || number !== moves[parent].number;
    return isNumbered ? `${number}${mover ? "..." : "."} ${text}` : text;
  });
  return game_tags + words.join(" ");
}

/** The colours, while a pen is in hand. */
export class Pens {
  #bar = new Region("pens");
  element = this.#bar.element;
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const sitting = this.#sitting;
    const { pen } = sitting.choices;
    const take = (/** @type {string} */ colour) =>
      sitting.choose({ pen: /** @type {Shape["colour"]} */ (colour) });
    this.#bar.update(Boolean(pen), () =>
      pen
        ? [
            chips("Drag for an arrow, or tap for a circle", PENS, pen, take),
            h(
              "div",
              { class: "row" },
              button("Rub out all", () => sitting.sketch(null), { icon: "bin" }),
              button("Done", () => sitting.choose({ pen: undefined }), { class: "primary" }),
            ),
          ]
        : null,
    );
  }
}
