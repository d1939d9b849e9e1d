// Being asked for the repertoire's moves, each when it is about to be forgotten.

import { counted, fill, h } from "../../../drawing/dom.js";
import { Arena, explain } from "../board/arena.js";
import { Board } from "../board/board.js";
import { gradeSign } from "../game/grades.js";
import { beat, when } from "../pages/timing.js";
import { ask } from "../server.js";
import { sound } from "../sound.js";
import { button, icon } from "../widgets.js";
import { addressOf, beginsWith, wayIn } from "./shared.js";

/** @import { View } from "./shared.js" */

/** @type {View} */
export async function openDrill({ id, game: spec, side }, game, query) {
  const top = wayIn(query);
  /** @type {DrillQuestion} */
  let question;
  /** @type {Gesture | undefined} */
  let hinted;
  let isOpen = true;
  const board = new Board({
    move: attempt,
    refuse: (origin, target) => explain({ ...question.shown, game: spec }, origin, target),
  });
  board.roles = game.roles;
  const arena = new Arena(board);
  const [task, line, counts] = [h("h2"), h("p", { class: "line" }), h("p", { class: "faint" })];
  const verdict = h("div", { class: "stack lesson", role: "status" });
  const giveUp = button("Show the move", () => attempt(null), { icon: "hint" });
  const panel = h(
    "section",
    { class: "panel stack sheet", "aria-label": "The drill" },
    task,
    giveUp,
    verdict,
    line,
    counts,
  );
  const element = h("div", {}, h("div", { class: "table" }, arena.element, panel));

  /** @param {string} grade @param {string} text @param {string} comment */
  function say(grade, text, comment = "") {
    fill(
      verdict,
      h("p", {}, gradeSign(grade), text),
      comment && h("p", { class: "remark" }, comment),
    );
  }

  /** @param {ShownPosition} shown @param {boolean} isNext */
  function show({ scene, last }, isNext) {
    board.show({ scene, last, isNext, bottom: side });
    arena.update(scene, [null, null], side);
  }

  function invite() {
    board.allow(side, { arrows: hinted && [{ gesture: hinted, kind: "hint" }] });
    giveUp.toggleAttribute("disabled", false);
  }

  /** @param {string[]} [reached] The line that is on the board. */
  async function askNext(reached) {
    /** @type {DrillStanding} */
    const standing = await ask("POST", `repertoires/${id}/drill`, top);
    if (!isOpen) return;
    if (!standing.question) {
      if (reached) sound("win");
      const last = verdict.querySelector(".remark") ? verdict : null;
      return void fill(element, finished(id, standing, Boolean(top), last));
    }
    [question, hinted] = [standing.question, undefined];
    const { moves, text, is_new, shown } = question;
    show(shown, moves.length - 1 === reached?.length && beginsWith(moves, reached));
    fill(task, "What do you play here?", is_new && h("span", { class: "pill" }, "New"));
    fill(line, text);
    fill(counts, `${standing.due} due, ${standing.new} new`);
  }

  /** @param {string | null} move */
  async function attempt(move) {
    board.allow(null);
    giveUp.toggleAttribute("disabled", true);
    try {
      const { node, moves, shown } = question;
      /** @type {DrillAnswer} */
      const answer = await ask("POST", `repertoires/${id}/answer`, { node, move });
      if (answer.right) {
        show(answer.shown, true);
        say("good", `${answer.label} is right.`, answer.comment);
        await beat();
        await askNext([...moves, answer.move]);
      } else if (move) {
        sound("no");
        say("mistake", "That is not your move here. Try again.");
        await beat();
      } else {
        hinted = shown.scene.gestures[answer.move];
        say("book", `Your move is ${answer.label}. Play it.`, answer.comment);
      }
    } finally {
      board.revert();
      invite();
    }
  }

  await askNext();
  invite();
  return {
    element,
    close() {
      isOpen = false;
    },
  };
}

/** @param {number} id @param {DrillStanding} standing @param {boolean} isPart @param {HTMLElement | null} lastWords */
function finished(id, { later, returns }, isPart, lastWords) {
  const whole = { start: null, moves: [] };
  return h(
    "div",
    { class: "empty" },
    icon("tree"),
    lastWords,
    h("h2", {}, later ? "You are up to date" : "There is no move of yours to ask for"),
    returns !== null &&
      h("p", {}, `${counted(later, "move")} will come back, starting ${when(returns)}.`),
    h(
      "div",
      { class: "row" },
      isPart && button("Drill the rest", addressOf(id, whole, "drill"), { class: "primary" }),
      button("Add lines", addressOf(id, whole)),
    ),
  );
}
