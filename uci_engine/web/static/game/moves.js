// The moves of a game, with its variations and comments, and the review's better lines.

import { fill, h } from "../../../drawing/dom.js";
import { button, form, submit } from "../widgets.js";
import { unsentComments, wordsIn } from "./comments.js";
import { numbered } from "./grades.js";
import { quotedLine } from "./lines.js";
import { moveMenu } from "./menu.js";

/** @import { Sitting } from "./sitting.js" */

const LONGEST_COMMENT = 10_000;

export class MoveList {
  element = h("div", { class: "moves", role: "group", "aria-label": "Moves" });
  #sitting;
  #drawn = "";
  #cursor = -1;
  /** The comment that is being written. @type {{node: number, form: HTMLElement, text: HTMLTextAreaElement, was: string} | undefined} */
  #editor;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
    new ResizeObserver(() => this.#centre()).observe(this.element);
    /** @param {Event} event @param {string} kind */
    const moveAt = ({ target }, kind) => {
      const found = /** @type {Element} */ (target).closest(`[data-${kind}]`);
      return found && sitting.state.moves[Number(found.getAttribute(`data-${kind}`))];
    };
    this.element.addEventListener("click", (event) => {
      const [move, commented] = [moveAt(event, "id"), moveAt(event, "comment")];
      if (move && move === sitting.node) moveMenu(sitting, move, event.detail ? event : undefined);
      else if (move) sitting.send("go_to", { node: move.id });
      else if (commented && sitting.mayComment && getSelection()?.isCollapsed)
        sitting.choose({ commenting: commented.id });
    });
    this.element.addEventListener("contextmenu", (event) => {
      const move = moveAt(event, "id");
      if (!move) return;
      event.preventDefault();
      moveMenu(sitting, move, event);
    });
    addEventListener("pagehide", this.close);
  }

  /** What has been written is saved, however it is left. */
  close = () => {
    this.#save();
    removeEventListener("pagehide", this.close);
  };

  update() {
    const sitting = this.#sitting;
    const { state, revision, isContested, tab, choices, preview } = sitting;
    const isNewEditor = choices.commenting !== this.#editor?.node;
    if (isNewEditor) this.#edit(choices.commenting);
    const hadFocus = this.element.contains(document.activeElement);
    const key = JSON.stringify([
      [revision, state.end, state.head, isContested, tab, choices.grades, choices.commenting],
      [
        Boolean(choices.retry),
        choices.retry?.verdict?.is_good,
        choices.revealed,
        sitting.hidesAnswers,
      ],
    ]);
    // To draw again would take the keyboard from a comment, or a move from under the pointer.
    const isInUse =
      !isNewEditor && (document.activeElement === this.#editor?.text || preview.isHeld);
    const isStale = key !== this.#drawn && !isInUse;
    if (!isStale && state.cursor === this.#cursor) return;
    const hasMoved = state.cursor !== this.#cursor || !this.element.querySelector("[aria-current]");
    if (isStale) {
      const { scrollTop } = this.element;
      fill(this.element, this.#drawAll()).scrollTop = scrollTop;
      this.#drawn = key;
    }
    this.#cursor = state.cursor;
    this.element.classList.toggle("strip", isContested && !this.#editor);

    // Only one move is a stop for the Tab key; the arrow keys reach the rest.
    for (const old of this.element.querySelectorAll("[data-id][tabindex='0']")) {
      old.removeAttribute("aria-current");
      old.setAttribute("tabindex", "-1");
    }
    /** @type {HTMLElement | null} */
    const current = this.element.querySelector(`[data-id="${state.cursor}"]`);
    current?.setAttribute("aria-current", "true");
    (current ?? this.element.querySelector("[data-id]"))?.setAttribute("tabindex", "0");
    if (isNewEditor && this.#editor) {
      this.#editor.text.focus();
      this.#editor.text.selectionStart = this.#editor.text.value.length;
      return this.#editor.form.scrollIntoView({ block: "nearest" });
    }
    if (hadFocus && !isInUse) current?.focus({ preventScroll: true });
    // A review that is under way adds lines above the move, but must not undo the person's scrolling.
    if (hasMoved || !this.element.matches(":hover")) this.#centre();
  }

  #centre() {
    const list = this.element;
    /** @type {HTMLElement | null} */
    const current = list.querySelector("[aria-current]");
    if (this.#editor) return;
    list.scrollTop = current
      ? current.offsetTop - (list.clientHeight - current.offsetHeight) / 2
      : 0;
    list.scrollLeft = current ? current.offsetLeft - list.clientWidth / 2 : 0;
  }

  #save() {
    const editor = this.#editor;
    this.#editor = undefined;
    if (editor) this.#sitting.comment(editor.node, editor.text.value.trim(), editor.was);
  }

  /** @param {number | undefined} node */
  #edit(node) {
    const sitting = this.#sitting;
    this.#save();
    if (node === undefined) return;
    const unsent = unsentComments(sitting.state).findLast((note) => note.node === node);
    const was = wordsIn(unsent?.text ?? sitting.state.moves[node].comment);
    const finish = () => sitting.choose({ commenting: undefined });
    const cancel = () => {
      text.value = was;
      finish();
    };
    const keydown = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey }) => {
      if (key === "Escape") cancel();
      else if (key === "Enter" && (ctrlKey || metaKey)) finish();
    };
    const text = h("textarea", {
      rows: 3,
      maxlength: LONGEST_COMMENT,
      "aria-label": "Comment",
      keydown,
    });
    text.value = was;
    const buttons = h("div", { class: "row" }, button("Cancel", cancel), submit("Save"));
    this.#editor = { node, text, was, form: form({ class: "writing" }, finish, text, buttons) };
  }

  /** @param {Move} move @param {string} text @param {boolean} isUndone */
  #entry(move, text, isUndone = false) {
    const sitting = this.#sitting;
    const mark = sitting.isGraded(move) ? move.mark : null;
    const [judgement, others] = move.glyphs;
    const sign = mark?.sign !== judgement && mark?.sign;
    const words = [
      numbered(move) + judgement,
      sitting.state.roles[move.mover],
      mark?.sign && mark.grade,
    ];
    const props = {
      type: "button",
      tabindex: -1,
      "data-id": move.id,
      "aria-label": words.filter(Boolean).join(", "),
      class: isUndone && "undone",
    };
    return h(
      "button",
      props,
      text + judgement,
      others && ` ${others}`,
      sign && h("i", { class: mark.grade }, sign),
    );
  }

  /** @param {Move} move */
  #remark({ id, comment }) {
    if (this.#editor?.node === id) return this.#editor.form;
    return comment && h("span", { class: "comment", "data-comment": id }, comment);
  }

  /** Unless it is in the list already, as a variation. @param {Move} move */
  #better(move) {
    const sitting = this.#sitting;
    const { better, parent } = move;
    const { moves } = sitting.state;
    if (!better || sitting.tab === "game" || sitting.choices.retry) return null;
    if (moves[parent].children.some((id) => moves[id].move === better.moves[0])) return null;
    const reveal = () => sitting.reveal(move);
    const line = sitting.hides(move)
      ? h("button", { type: "button", class: "quoted", click: reveal }, "Show the line")
      : quotedLine(sitting, parent, better, true);
    return h("span", { class: `better ${move.mark?.grade}` }, h("i", {}, "Better:"), line);
  }

  /** @param {number} first @returns {HTMLElement} */
  #variation(first) {
    const { moves } = this.#sitting.state;
    const parts = [];
    for (
      let move = moves[first], others = /** @type {number[]} */ ([]);
      move;
      move = moves[move.children[0]]
    ) {
      const isNumbered =
        move.id === first || others.length || move.number !== moves[move.parent].number;
      parts.push(
        this.#entry(move, isNumbered ? numbered(move) : move.text),
        this.#remark(move),
        ...others.map((id) => this.#variation(id)),
      );
      others = move.children.slice(1);
    }
    return h("span", { class: "variation" }, parts);
  }

  #drawAll() {
    const sitting = this.#sitting;
    const { state, mainLine, isContested, choices } = sitting;
    const { moves } = state;
    const played = isContested ? sitting.pathTo(moves[state.head]).length : mainLine.length;
    // Any comment or variation may name the move that is being looked for.
    const isBare = choices.retry && !choices.retry.verdict?.is_good;
    /** @param {Move} move @param {number[]} others */
    const aside = (move, others) => {
      const parts = [
        this.#remark(move),
        this.#better(move),
        ...others.map((id) => this.#variation(id)),
      ];
      return !isBare && parts.some(Boolean) && h("div", { class: "aside" }, parts);
    };

    const rows = [aside(moves[0], mainLine.length ? [] : moves[0].children)];
    /** @type {HTMLDivElement | undefined} */
    let row;
    for (const [ply, move] of mainLine.entries()) {
      if (!row || move.number !== moves[move.parent].number) {
        row = h("div", { class: "turn" }, h("span", {}, move.number), h("div"), h("div"));
        rows.push(row);
      }
      row.children[1 + move.mover].append(this.#entry(move, move.text, ply >= played));
      const others = moves[move.parent].children.filter((id) => id !== move.id);
      const extra = aside(move, move.id === state.end ? [...others, ...move.children] : others);
      rows.push(extra);
      if (extra) row = undefined;
    }
    return rows;
  }
}
