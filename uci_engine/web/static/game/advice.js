// What the coach says of the position: a grade, a hint, and the value of every move.

import { h, Region } from "../../../drawing/dom.js";
import { icon } from "../widgets.js";
import { GRADES, gradeSign, isError } from "./grades.js";
import { arrowOf, verdictOf } from "./lines.js";

/** @import { Sitting } from "./sitting.js" */
/** @import { Arrow, Badge } from "../../../drawing/marks.js" */

const VALUES = { win: "W", draw: "D", unknown: "?", loss: "L" };
/** The colour of each mark that a record can give a move. @type {Record<string, string>} */
const JUDGEMENTS = {
  "!!": "great",
  "!": "good",
  "!?": "book",
  "?!": "inaccuracy",
  "?": "mistake",
  "??": "blunder",
};

export class Advice {
  #grade = new Region("grades");
  #hint = new Region("hinted", { role: "status" });
  #values = new Region("values");
  element = h(
    "div",
    { class: "advice" },
    this.#hint.element,
    this.#grade.element,
    this.#values.element,
  );
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const sitting = this.#sitting;
    const { state, tab } = sitting;
    const { hint, awaiting_hint, values } = state;
    const graded = gradedMove(sitting);
    const isHidden = Boolean(graded && sitting.hides(graded));
    this.#grade.update(
      [graded?.id, graded?.mark, isHidden, tab],
      () => graded && this.#drawGrade(graded, isHidden),
    );
    this.#hint.update([hint, awaiting_hint], () => [
      awaiting_hint && h("p", {}, "Looking for a good move…"),
      hint &&
        h("p", {}, icon("hint"), h("span", { class: "unseen" }, "Hint: "), hint.words || hint.text),
      hint?.words &&
        h(
          "details",
          {},
          h("summary", {}, "Show the numbers"),
          h("pre", {}, [hint.text, ...hint.explanation].join("\n")),
        ),
    ]);
    this.#values.update([values, state.playable], () => values && this.#drawValues(values));
  }

  /** @param {Move} move @param {boolean} isHidden */
  #drawGrade(move, isHidden) {
    const sitting = this.#sitting;
    const { mark, review, mover } = move;
    if (!mark) return null;
    const phrases = isHidden
      ? mark.riddle
      : review?.phrases.length
        ? review.phrases
        : [{ text: mark.text }];
    const who = mover === sitting.own ? "You" : sitting.nameOf(mover) || sitting.state.roles[mover];
    const label = sitting.tab === "game" && h("b", {}, `${who}: `);
    return h(
      "p",
      {},
      gradeSign(mark.grade),
      h("span", {}, label, verdictOf(sitting, move, phrases)),
    );
  }

  /** @param {Value[]} values */
  #drawValues(values) {
    if (!values.length) return h("p", {}, "Working out every move…");
    const rows = bestFirst(values).map(({ move, text, value, summary }) =>
      h(
        "button",
        {
          type: "button",
          disabled: !this.#sitting.state.playable,
          click: () => this.#sitting.play(move),
        },
        h("i", { class: `sign ${value}`, "aria-hidden": "true" }, VALUES[value]),
        h("b", {}, text),
        h("span", {}, value === "unknown" ? `${summary} (estimate)` : summary),
      ),
    );
    return h("div", { role: "group", "aria-label": "The value of every move", tabindex: 0 }, rows);
  }
}

/** @param {Value[]} values */
function bestFirst(values) {
  const order = Object.keys(VALUES);
  return values.toSorted((a, b) => order.indexOf(a.value) - order.indexOf(b.value));
}

/** The move whose verdict is shown: in play a person's latest, and not the engine's reply. @param {Sitting} sitting */
function gradedMove(sitting) {
  const { choices, tab, node } = sitting;
  if (choices.retry) return undefined;
  if (tab !== "game") return node.id && sitting.isGraded(node) ? node : undefined;
  return sitting.pathTo(node).findLast((move) => sitting.isGraded(move));
}

/** What is to be drawn on the board. @param {Sitting} sitting @returns {import("../board/board.js").Notes} */
export function notesOn(sitting) {
  const { state, choices, tab, node } = sitting;
  const { gestures } = state.scene;
  const { retry } = choices;
  const mistake = retry && state.moves[retry.mistake];
  const answer = retry?.isShown && state.cursor === mistake?.parent && mistake.review?.best;
  const lines = tab === "analysis" ? state.analysis : [];
  /** @type {[string | false | undefined, string][]} */
  const wanted = [
    [state.hint?.move || answer, "hint"],
    ...lines.map(({ moves }, n) => /** @type {Pair<string>} */ ([moves[0], n ? "other" : "best"])),
  ];
  /** @type {Arrow[]} */
  const arrows = wanted.flatMap(([move, kind]) =>
    move && gestures[move] ? { gesture: gestures[move], kind } : [],
  );
  const isJudged = gradedMove(sitting) === node;
  const isOpen = !sitting.hides(node);
  if (isJudged && tab !== "analysis") {
    const highlights = node.review?.highlights ?? [];
    arrows.push(...highlights.filter(({ kind }) => isOpen || kind === "threat").map(arrowOf));
    if (state.better && tab === "review" && isOpen)
      arrows.push({ gesture: state.better, kind: "best" });
  }

  /** @param {string} [held] @returns {Badge[]} */
  const badges = (held) => {
    const grade = node.mark?.grade ?? "";
    const isMarked = isJudged && (tab === "review" || isError(node)) && grade in GRADES;
    const [glyph] = node.glyphs;
    const [text, kind] = isMarked ? [GRADES[grade][0], grade] : [glyph, JUDGEMENTS[glyph]];
    const cell = state.last?.target;
    return [...valueBadges(state, held), ...(text && cell ? [{ cell, text, kind }] : [])];
  };
  return { arrows, badges, shapes: retry ? [] : sitting.shapes };
}

/** Where moves share a cell, each one's badge leans towards its other end. @param {Snapshot} state @param {string} [held] @returns {Badge[]} */
function valueBadges({ values, scene: { gestures } }, held) {
  const placed = bestFirst(values ?? []).flatMap(({ move, value }) => {
    const { origin, target, either_way } = gestures[move] ?? {};
    const isWanted = !held || origin === held || (either_way && target === held);
    return target && isWanted && value !== "unknown" ? { origin, target, either_way, value } : [];
  });
  return placed.flatMap(({ origin, target, either_way, value }, n) => {
    if (placed.findIndex((it) => it.origin === origin && it.target === target) < n) return [];
    const isShared = placed.some((it) => it.target === target && it.origin !== origin);
    const lean =
      origin && (either_way || isShared) ? { to: origin, isHalfway: either_way } : undefined;
    return { cell: target, text: VALUES[value], kind: value, isCentred: true, lean };
  });
}
