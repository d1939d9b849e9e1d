// Moves that are quoted, and not played: pointing at one shows its board, and pressing it goes there.

import { fill, h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";
import { ask } from "../server.js";

/** @import { Sitting } from "./sitting.js" */
/**
 * @typedef {object} Quotation
 * @property {number} node After which the line begins.
 * @property {string[]} moves As far as the one that is quoted.
 * @property {string[]} [whole] What goes into the list of moves with it.
 * @property {Highlight[]} [highlights]
 */

const MOST_REMEMBERED = 200;
/** Milliseconds. A finger leaves a move just before it clicks it, so the move must stay a while. */
const LINGERING = 300;

/** Lies over the board while a quoted move is pointed at. */
export class Preview {
  element = h("div", { class: "glimpse" });
  /** @type {Quotation | undefined} */
  #wanted;
  #timer = 0;
  /** @type {Map<string, Promise<Glimpse>>} */
  #known = new Map();
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  /** Whether a quoted move is under a pointer, so that its line must not be drawn again. */
  get isHeld() {
    return Boolean(this.#wanted || this.#timer);
  }

  /** @param {Quotation} quotation */
  async show(quotation) {
    if (quotation === this.#wanted) return;
    this.#wanted = quotation;
    const glimpse = await this.#fetch(quotation).catch(() => undefined);
    if (!glimpse || quotation !== this.#wanted) return;
    const arrows = (quotation.highlights ?? []).map(arrowOf);
    const { scene, last } = glimpse;
    const { bottom, own } = this.#sitting;
    fill(
      this.element,
      picture(scene, { last, arrows, bottom, own, label: "The board after that move" }),
    );
  }

  /** The board stays for a moment, since the pointer may be on its way to the next move. */
  leave() {
    this.#wanted = undefined;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      if (this.#wanted) return;
      fill(this.element);
      this.#sitting.choose();
    }, LINGERING);
  }

  close() {
    clearTimeout(this.#timer);
    [this.#wanted, this.#timer] = [undefined, 0];
    fill(this.element);
  }

  /** @param {Quotation} quotation */
  #fetch({ node, moves }) {
    const { state } = this.#sitting;
    const isHere = node === state.cursor;
    const before = isHere ? [] : this.#sitting.pathTo(state.moves[node]).map(({ move }) => move);
    const position = isHere ? state.position : state.start;
    const line = { game: state.game, position, moves: [...before, ...moves] };
    const key = JSON.stringify(line);
    if (this.#known.size > MOST_REMEMBERED) this.#known.clear();
    const glimpse = this.#known.get(key) ?? ask("POST", "position/line", line);
    this.#known.set(key, glimpse);
    glimpse.catch(() => this.#known.delete(key));
    return glimpse;
  }
}

/** @param {Highlight} highlight @returns {import("../../../drawing/marks.js").Arrow} */
export function arrowOf(highlight) {
  return { gesture: highlight, kind: highlight.kind };
}

/** In a game in progress, or during a try, a line is only shown. @param {Sitting} sitting @param {Quotation} quotation @param {string} text */
export function quoted(sitting, quotation, text, isTabStop = true) {
  const { preview } = sitting;
  const { node, moves, whole = moves } = quotation;
  const show = () => preview.show(quotation);
  const element = h(
    "button",
    {
      type: "button",
      class: "quoted",
      tabindex: !isTabStop && -1,
      // Not on entering, which a line that is drawn under a resting pointer does too.
      pointermove: show,
      pointerdown: show,
      focus: () => element.matches(":focus-visible") && show(),
      pointerleave: () => preview.leave(),
      blur: () => preview.leave(),
      contextmenu: (/** @type {Event} */ event) => event.preventDefault(),
      click: () => {
        if (!sitting.can("play_line") || sitting.choices.retry) return show();
        preview.close();
        return sitting.send("play_line", { node, moves: whole, plies: moves.length });
      },
    },
    text,
  );
  return element;
}

/**
 * Tab reaches its first move, and the arrow keys the rest.
 * @param {Sitting} sitting @param {number} node @param {Quoted} line
 * @param {boolean} isWhole Whether a press on any move puts all of them into the list.
 */
export function quotedLine(sitting, node, { moves, numbered }, isWhole = false) {
  const buttons = numbered.map((text, n) => {
    const quotation = { node, moves: moves.slice(0, n + 1), whole: isWhole ? moves : undefined };
    return quoted(sitting, quotation, text, !n);
  });
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + step]?.focus();
  };
  return h("span", { class: "quotation", keydown }, buttons);
}

/** A verdict, in which each move that is named can be pressed. @param {Sitting} sitting @param {Move} move @param {Phrase[]} phrases */
export function verdictOf(sitting, { parent: node, move, better, refutation }, phrases) {
  return phrases.map(({ text, moves, highlights }) => {
    if (!moves?.length) return text;
    const lines = [better?.moves ?? [], [move, ...(refutation?.moves ?? [])]];
    const whole = lines.find((line) => moves.every((each, n) => each === line[n]));
    return quoted(sitting, { node, moves, highlights, whole }, text);
  });
}
