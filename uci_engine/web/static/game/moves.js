// The moves of a game, with its variations and comments.

import { fill, h } from "../../../drawing/dom.js";
import { numbered } from "./grades.js";

/** @import { Sitting } from "./sitting.js" */

/** Such as [%clk 0:03:00], which are for programs. */
const COMMANDS = /\[%[^\]]*\]/g;

export class MoveList {
  element = h("div", { class: "moves", role: "group", "aria-label": "Moves" });
  #sitting;
  #drawn = "";
  #cursor = -1;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
    new ResizeObserver(() => this.#centre()).observe(this.element);
    this.element.addEventListener("click", ({ target }) => {
      const id = /** @type {HTMLElement} */ (target).closest("button")?.dataset.id;
      if (id) sitting.send("go_to", { node: Number(id) });
    });
  }

  update() {
    const { state, revision, isContested, tab, choices } = this.#sitting;
    const hadFocus = this.element.contains(document.activeElement);
    const isGraded = state.solved || choices.grades || tab !== "game";
    const key = `${revision} ${state.end} ${state.head} ${isContested} ${isGraded}`;
    if (key === this.#drawn && state.cursor === this.#cursor) return;
    if (key !== this.#drawn) fill(this.element, this.#drawAll(isGraded));
    [this.#drawn, this.#cursor] = [key, state.cursor];

    // Only one move is a stop for the Tab key; the arrow keys reach the rest.
    for (const old of this.element.querySelectorAll("[tabindex='0']")) {
      old.removeAttribute("aria-current");
      old.setAttribute("tabindex", "-1");
    }
    /** @type {HTMLElement | null} */
    const current = this.element.querySelector(`[data-id="${state.cursor}"]`);
    current?.setAttribute("aria-current", "true");
    (current ?? this.element.querySelector("button"))?.setAttribute("tabindex", "0");
    if (hadFocus) current?.focus({ preventScroll: true });
    this.#centre();
  }

  #centre() {
    /** @type {HTMLElement | null} */
    const current = this.element.querySelector("[aria-current]");
    this.element.scrollTop = current ? current.offsetTop - this.element.clientHeight / 2 : 0;
  }

  /** @param {boolean} isGraded */
  #drawAll(isGraded) {
    const { state, mainLine, isContested } = this.#sitting;
    const { moves } = state;
    const played = isContested ? this.#sitting.pathTo(moves[state.head]).length : mainLine.length;

    /** @param {Move} move @param {string} text @param {boolean} isUndone */
    const entry = (move, text, isUndone = false) => {
      const mark = isGraded ? move.mark : null;
      const label = `${numbered(move)}, ${state.roles[move.mover]}${mark?.sign ? `, ${mark.grade}` : ""}`;
      const props = {
        type: "button",
        tabindex: -1,
        "data-id": move.id,
        "aria-label": label,
        class: isUndone && "undone",
      };
      return h("button", props, text, mark?.sign && h("i", { class: mark.grade }, mark.sign));
    };
    /** @param {Move} move */
    const remark = ({ comment }) => {
      const words = comment.replace(COMMANDS, "").trim();
      return words && h("span", { class: "comment" }, words);
    };
    /** @param {number} first @returns {HTMLElement} */
    const variation = (first) => {
      const parts = [];
      for (
        let move = moves[first], others = /** @type {number[]} */ ([]);
        move;
        move = moves[move.children[0]]
      ) {
        const isNumbered = move.id === first || move.number !== moves[move.parent].number;
        parts.push(
          entry(move, isNumbered ? numbered(move) : move.text),
          remark(move),
          ...others.map(variation),
        );
        others = move.children.slice(1);
      }
      return h("span", { class: "variation" }, parts);
    };
    /** @param {Move} move @param {number[]} others */
    const aside = (move, others) => {
      const parts = [remark(move), ...others.map(variation)].filter(Boolean);
      return parts.length > 0 && h("div", { class: "aside" }, parts);
    };

    const rows = [aside(moves[0], mainLine.length ? [] : moves[0].children)];
    /** @type {HTMLDivElement | undefined} */
    let row;
    for (const [ply, move] of mainLine.entries()) {
      if (!row || move.number !== moves[move.parent].number) {
        row = h("div", { class: "turn" }, h("span", {}, move.number), h("div"), h("div"));
        rows.push(row);
      }
      row.children[1 + move.mover].append(entry(move, move.text, ply >= played));
      const others = moves[move.parent].children.filter((id) => id !== move.id);
      const extra = aside(move, move.id === state.end ? [...others, ...move.children] : others);
      rows.push(extra);
      if (extra) row = undefined;
    }
    return rows;
  }
}
