// Buttons for moves that pointing at the board cannot tell apart, or that have no place on it.

import { fill, h } from "../../../drawing/dom.js";
import { pieceIcon } from "../../../drawing/pieces.js";
import { button } from "../widgets.js";

/** @import { Layout } from "../../../drawing/layout.js" */

export class Prompt {
  element = h("div", { class: "prompt" });
  #isTouched = false;
  #play;
  #cancel;

  /** @param {(move: string) => void} play @param {() => void} cancel */
  constructor(play, cancel) {
    this.#play = play;
    this.#cancel = cancel;
    const { element } = this;
    element.addEventListener("pointerdown", ({ target }) => {
      this.#isTouched = true;
      if (target === element) cancel();
    });
    element.addEventListener(
      "click",
      (event) => {
        // The tap that opened this ends in a click on whatever is under it by then.
        if (event.detail && !this.#isTouched) event.stopPropagation();
      },
      { capture: true },
    );
    element.addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  }

  clear() {
    this.#show("");
  }

  /** For a piece that could hop on. @param {() => void} finish */
  stop(finish) {
    this.#show("below", button("Stop here", finish, { class: "primary" }));
  }

  /** Those with no place, such as a pass. They leave the board in sight. @param {Scene} scene */
  placeless({ gestures }) {
    const moves = Object.keys(gestures).filter((move) => !gestures[move].target);
    const isStuck = moves.length === Object.keys(gestures).length;
    const buttons = moves.map((move) => this.#button(move, gestures[move], "primary"));
    if (!moves.length) return this.clear();
    this.#show("below", group(isStuck && h("p", {}, "You have no move."), ...buttons));
  }

  /** What a pawn may become stands in a column on its square. @param {string[]} moves @param {Scene} scene @param {Layout} layout */
  choose(moves, { gestures, colours }, layout) {
    const { target = "", piece: isPromotion } = gestures[moves[0]];
    const buttons = moves.map((move) => {
      const { piece } = gestures[move];
      const element = this.#button(move, gestures[move], piece ? "bare" : "primary");
      if (piece) element.prepend(pieceIcon(piece, colours));
      return element;
    });
    const cancel = button("Cancel", this.#cancel, { icon: "close", class: "bare" });
    const choices = group(...buttons, cancel);
    if (isPromotion) {
      const { x, y, w, h: height } = layout.box(target);
      const isLow = y > layout.height / 2;
      const gap = (isLow ? layout.height - y : y) - height / 2;
      choices.style.left = `${(100 * (x - w / 2)) / layout.width}%`;
      choices.style.width = `${(100 * w) / layout.width}%`;
      choices.style[isLow ? "bottom" : "top"] = `${(100 * gap) / layout.height}%`;
      choices.style.flexDirection = isLow ? "column-reverse" : "column";
    }
    this.#show(isPromotion ? "promotion" : "", choices);
    buttons[0].focus({ preventScroll: true });
  }

  /** @param {string} move @param {Gesture} gesture @param {string} kind */
  #button(move, { label }, kind) {
    return button(label ?? move, () => this.#play(move), { class: kind });
  }

  /** @param {string} kind @param {HTMLElement} [content] */
  #show(kind, content) {
    this.#isTouched = false;
    this.element.className = `prompt ${kind}`;
    fill(this.element, content);
  }
}

/** @param {import("../../../drawing/dom.js").Child[]} children */
function group(...children) {
  return h("div", { role: "group", "aria-label": "Choose a move" }, children);
}
