// Puzzles from the person's own games.

import { counted, fill, h } from "../../../drawing/dom.js";
import { Arena, explain } from "../board/arena.js";
import { Board } from "../board/board.js";
import { gradeSign } from "../game/grades.js";
import { failure, go, waiting } from "../router.js";
import { ask, gameOf } from "../server.js";
import { sound } from "../sound.js";
import { button, icon } from "../widgets.js";

/** @typedef {{position: string, scene: Scene}} Shown */
/** @typedef {Shown & {game: string, goal: string, mover: number, played: string, source: string, is_back: boolean}} Puzzle */
/** @typedef {{right: boolean, solved: boolean, returns: number | null, steps: (Shown & {text: string, last: Gesture})[]}} Answer */

/** Milliseconds for which a wrong move, or one that is about to be answered, stays on the board. */
const BEAT = 600;

/** @param {URL} url @returns {Promise<Page>} */
export async function open({ pathname }) {
  const id = pathname.split("/")[2];
  if (!id) return findNext();
  /** @type {Puzzle} */
  const puzzle = await ask("GET", `puzzles/${id}`);
  return pose(id, puzzle, await gameOf(puzzle.game));
}

/** @returns {Page} */
function findNext() {
  const element = h("div", { class: "page narrow" });
  let isOpen = true;
  (async () => {
    while (isOpen) {
      const standing = await ask("POST", "puzzles/next").catch(async (error) => {
        if (!error.isPassing) throw error;
        fill(element, waiting(`${error.message} The puzzles come when there is room.`));
        await beat();
      });
      if (!(isOpen && standing)) continue;
      const { next, unsearched, later, returns, learned } = standing;
      if (next) return go(`/puzzles/${next}`, { replace: true });
      if (!unsearched) return void fill(element, nothingDue(later, returns, learned));
      const text = `Looking for chances that you missed: ${counted(unsearched, "game")} to go…`;
      if (element.textContent !== text) fill(element, waiting(text));
    }
  })().catch((error) => fill(element, failure(error.message)));
  return {
    title: "Puzzles",
    element,
    close() {
      isOpen = false;
    },
  };
}

/** @param {number} later @param {number | null} returns @param {number} learned */
function nothingDue(later, returns, learned) {
  return h(
    "div",
    { class: "empty" },
    icon("puzzle"),
    h("h1", {}, later || learned ? "You are up to date" : "No puzzles yet"),
    h(
      "p",
      {},
      "Puzzles come from your own games: the moments when one move was clearly best, and you played another.",
    ),
    learned > 0 && h("p", {}, `You have learned ${counted(learned, "puzzle")}.`),
    returns !== null &&
      h("p", {}, `${counted(later, "puzzle")} will come back, starting ${when(returns)}.`),
    h(
      "div",
      { class: "row" },
      button("Play a game", "/", { class: "primary" }),
      button("Import games", "/library"),
    ),
  );
}

/** @param {string} id @param {Puzzle} puzzle @param {Game} game @returns {Page} */
function pose(id, puzzle, game) {
  const { mover } = puzzle;
  /** @type {string[]} */
  const played = [];
  /** @type {Shown} */
  let shown = puzzle;
  const board = new Board({
    move: attempt,
    refuse: (origin, target) => explain({ ...puzzle, ...shown }, origin, target),
  });
  const arena = new Arena(board);
  const verdict = h("div", { class: "stack lesson", role: "status" });
  const giveUp = button("Show the move", () => attempt(null), { icon: "hint" });
  const buttons = h("div", { class: "row" }, giveUp);
  const say = (/** @type {string} */ grade, /** @type {string} */ text) =>
    fill(verdict, h("p", {}, gradeSign(grade), text));

  /** @param {Shown} next @param {Gesture | null} last */
  function show(next, last) {
    shown = next;
    board.show({ scene: next.scene, last, isNext: Boolean(last), bottom: mover });
    arena.update(next.scene, [null, null], mover);
  }

  /** @param {string | null} move */
  async function attempt(move) {
    board.allow(null);
    giveUp.toggleAttribute("disabled", true);
    let isSolved = false;
    try {
      /** @type {Answer} */
      const { right, solved, returns, steps } = await ask("POST", `puzzles/${id}`, {
        played: played.length,
        move,
      });
      if (!right) {
        sound("no");
        say("mistake", "That is not it. Try again.");
        await beat();
        return;
      }
      for (const [n, step] of steps.entries()) {
        if (n) await beat();
        played.push(step.text);
        show(step, step.last);
      }
      isSolved = solved;
      if (!solved) return void say("good", move ? "Right! Keep going." : "Now find the next move.");
      sound(move ? "win" : "end");
      say(
        "best",
        `${move ? "Solved" : "The answer"}: ${played.join(" ")}.${returns ? ` It will come back ${when(returns)}.` : ""}`,
      );
      fill(
        buttons,
        button("Next puzzle", "/puzzles", { icon: "next", class: "primary" }),
        button("See the game", puzzle.source),
      );
    } finally {
      board.revert();
      board.allow(isSolved ? null : mover);
      giveUp.toggleAttribute("disabled", false);
    }
  }

  board.roles = game.roles;
  const panel = h(
    "section",
    { class: "panel stack sheet", "aria-label": "The puzzle" },
    h("h1", {}, puzzle.goal),
    h(
      "p",
      {},
      `${game.title}, ${game.roles[mover]} to move. ${puzzle.is_back ? "You have met this one before." : `In the game, ${puzzle.played} was played.`}`,
    ),
    verdict,
    buttons,
  );
  const element = h("div", { class: "table" }, arena.element, panel);
  show(puzzle, null);
  board.allow(mover);
  return { title: "Puzzle", element };
}

/** @param {number} moment In seconds since 1970. */
function when(moment) {
  const minutes = Math.max(1, Math.round((moment - Date.now() / 1000) / 60));
  const hours = Math.round(minutes / 60);
  return `in ${minutes < 90 ? counted(minutes, "minute") : hours < 24 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day")}`;
}

function beat() {
  return new Promise((resume) => setTimeout(resume, BEAT));
}
