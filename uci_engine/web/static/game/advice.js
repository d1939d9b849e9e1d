// What the engine and the coach say of the position: a grade, a hint, values and live lines.

import { h, Region } from "../../../drawing/dom.js";
import { prefer, preference } from "../preferences.js";
import { icon, select, toggle } from "../widgets.js";
import { GRADES, gradeSign, isError } from "./grades.js";

/** @import { Sitting } from "./sitting.js" */
/** @import { Arrow, Badge } from "../../../drawing/marks.js" */

const VALUES = { win: "W", draw: "D", unknown: "?", loss: "L" };
const LINE_COUNTS = [1, 2, 3, 4, 5];
/** How many moves back the game's own grades go: a person's move, and the reply. */
const RECENT = 2;

export class Advice {
  #grade = new Region("grades");
  #hint = new Region("hinted", { role: "status" });
  #values = new Region("values");
  #engine = new Region("engine");
  #depth = h("small");
  #lines = h("div", { class: "variations" });
  element = h("div", { class: "advice" }, [
    this.#engine.element,
    this.#lines,
    this.#hint.element,
    this.#grade.element,
    this.#values.element,
  ]);
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const sitting = this.#sitting;
    const { state, choices, tab } = sitting;
    const { hint, awaiting_hint, values } = state;
    const marks = gradedMoves(sitting).flatMap(({ mark }) => mark ?? []);
    this.#grade.update(marks, () =>
      marks.map((mark) => h("p", {}, gradeSign(mark.grade), h("span", {}, mark.text))),
    );
    this.#hint.update([hint, awaiting_hint], () => [
      awaiting_hint && h("p", {}, "Looking for a good move…"),
      hint && h("p", {}, icon("hint"), h("span", { class: "unseen" }, "Hint: "), hint.text),
      hint && hint.explanation.length > 0 && h("pre", {}, hint.explanation.join("\n")),
    ]);
    this.#values.update([values, state.playable], () => values && this.#drawValues(values));
    this.#engine.update([tab, choices.engine], () => tab === "analysis" && this.#drawSwitches());
    this.#drawLines();
  }

  /** @param {Value[]} values */
  #drawValues(values) {
    if (!values.length) return h("p", {}, "Working out every move…");
    const order = Object.keys(VALUES);
    const rows = values
      .toSorted((a, b) => order.indexOf(a.value) - order.indexOf(b.value))
      .map(({ move, text, value, summary }) =>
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

  #drawSwitches() {
    const sitting = this.#sitting;
    const counts = select(
      LINE_COUNTS.map((n) => [`${n}`, n > 1 ? `${n} lines` : "1 line"]),
      preference("lines"),
      {
        "aria-label": "Lines",
        change: () => {
          prefer("lines", counts.value);
          sitting.choose();
        },
      },
    );
    return [
      toggle("Engine", sitting.choices.engine, (engine) => sitting.choose({ engine })),
      this.#depth,
      counts,
    ];
  }

  /** The rows stay while their text changes many times a second, so that they can be pressed. */
  #drawLines() {
    const { state, choices, tab } = this.#sitting;
    const count =
      tab === "analysis" && choices.engine && !state.terminal ? Number(preference("lines")) : 0;
    const rows = this.#lines.children;
    this.#depth.textContent =
      count && state.analysis[0]?.depth ? `Depth ${state.analysis[0].depth}` : "";
    while (rows.length > count) rows[count].remove();
    for (let n = rows.length; n < count; n++) {
      const click = () => this.#sitting.play(this.#sitting.state.analysis[n].moves[0]);
      this.#lines.append(h("button", { type: "button", click }, h("b"), h("span")));
    }
    for (const [n, row] of [...rows].entries()) {
      const line = state.analysis[n];
      row.toggleAttribute("disabled", !line);
      row.children[0].textContent = line?.label ?? "…";
      row.children[1].textContent = line?.texts.join("  ") ?? "";
    }
  }
}

/** @param {Sitting} sitting */
function gradedMoves(sitting) {
  const { state, choices, tab, node } = sitting;
  if (!node.id || choices.retry || !(state.solved || choices.grades || tab === "review")) return [];
  return tab === "game" ? sitting.pathTo(node).slice(-RECENT) : [node];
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
  if (state.better && tab === "review" && !retry)
    arrows.push({ gesture: state.better, kind: "best" });

  /** @param {string} [held] @returns {Badge[]} */
  const badges = (held) => {
    const values = (state.values ?? []).filter(
      ({ move, value }) =>
        value !== "unknown" && gestures[move]?.target && (!held || gestures[move].origin === held),
    );
    const targets = values.map(({ move }) => gestures[move].target ?? "");
    // Where two pieces can reach one cell, the values wait until one is picked up.
    const shown = values.flatMap(({ value }, n) =>
      targets.indexOf(targets[n]) === targets.lastIndexOf(targets[n])
        ? { cell: targets[n], text: VALUES[value], kind: value, isCentred: true }
        : [],
    );
    const grade = node.mark?.grade ?? "";
    const isMarked =
      (tab === "review" || (gradedMoves(sitting).length && isError(node))) && grade in GRADES;
    return isMarked && state.last?.target
      ? [...shown, { cell: state.last.target, text: GRADES[grade][0], kind: grade }]
      : shown;
  };
  return { arrows, badges };
}
