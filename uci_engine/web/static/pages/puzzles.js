// Puzzles from the person's own games.

import { counted, fill, h } from "../../../drawing/dom.js";
import { Arena, explain } from "../board/arena.js";
import { Board } from "../board/board.js";
import { gradeSign } from "../game/grades.js";
import { failure, go, waiting } from "../router.js";
import { ask, gameOf } from "../server.js";
import { sound } from "../sound.js";
import { button, field, icon, select } from "../widgets.js";
import { beat, when } from "./timing.js";

/** @typedef {{position: string, scene: Scene}} Shown */
/** @typedef {Shown & {game: string, goal: string, mover: number, played: string, source: string, is_back: boolean, choices: [string, number][]}} Puzzle */
/** @typedef {{right: boolean, solved: boolean, returns: number | null, themes: string[], steps: (Shown & {text: string, last: Gesture})[]}} Answer */

/** @param {URL} url @returns {Promise<Page>} */
export async function open({ pathname, searchParams }) {
  const [id, theme] = [pathname.split("/")[2], searchParams.get("theme") ?? ""];
  if (!id) return findNext(theme);
  /** @type {Puzzle} */
  const puzzle = await ask("GET", `puzzles/${id}`);
  return pose(id, puzzle, await gameOf(puzzle.game), theme);
}

/** @param {string} theme */
function query(theme) {
  return theme && `?${new URLSearchParams({ theme })}`;
}

/** @param {string} theme @returns {Page} */
function findNext(theme) {
  const element = h("div", { class: "page narrow" });
  let isOpen = true;
  (async () => {
    while (isOpen) {
      const standing = await ask("POST", `puzzles/next${query(theme)}`).catch(async (error) => {
        if (!error.isPassing) throw error;
        fill(element, waiting(`${error.message} The puzzles come when there is room.`));
        await beat();
      });
      if (!(isOpen && standing)) continue;
      const { next, others, unsearched, later, returns, learned } = standing;
      if (next) return go(`/puzzles/${next}${query(theme)}`, { replace: true });
      if (!unsearched && others) return void fill(element, themeDone(theme, others));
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

/** @param {string} theme @param {number} others */
function themeDone(theme, others) {
  return h(
    "div",
    { class: "empty" },
    icon("puzzle"),
    h("h1", {}, `Nothing is due under “${theme}”`),
    button(`Try ${counted(others, "other puzzle")}`, "/puzzles", { class: "primary" }),
  );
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

/**
 * It fills up as more puzzles are found, which goes on while this one is being solved.
 * @param {string} id @param {Puzzle["choices"]} known @param {string} theme
 */
function themeChooser(id, known, theme) {
  const chooser = select([], "", { change: () => go(`/puzzles${query(chooser.value)}`) });
  const element = field("Practise", chooser);
  let isOpen = true;

  /** @param {Puzzle["choices"]} counts */
  function offer(counts) {
    const labels = new Map([["", "Any theme"]]);
    if (theme) labels.set(theme, theme);
    for (const [name, due] of counts) labels.set(name, `${name} (${due} more)`);
    chooser.replaceChildren(...select([...labels], theme).children);
    chooser.value = theme;
    element.hidden = labels.size < 2;
  }

  async function lookAhead() {
    for (let isComplete = false; isOpen && !isComplete; ) {
      const { themes, is_complete } = await ask("POST", `puzzles/${id}/others`);
      isComplete = is_complete;
      // A list that changed under the finger would choose another theme.
      if (document.activeElement !== chooser) offer(themes);
    }
  }

  offer(known);
  // The puzzle is of use without it.
  lookAhead().catch(() => {});
  return {
    element,
    close() {
      isOpen = false;
    },
  };
}

/** @param {string} id @param {Puzzle} puzzle @param {Game} game @param {string} theme @returns {Page} */
function pose(id, puzzle, game, theme) {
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
      const { right, solved, returns, themes, steps } = await ask("POST", `puzzles/${id}`, {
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
      if (themes.length)
        verdict.append(h("p", {}, `${themes[1] ? "Themes" : "Theme"}: ${themes.join(", ")}.`));
      fill(
        buttons,
        button("Next puzzle", `/puzzles${query(theme)}`, { icon: "next", class: "primary" }),
        button("See the game", puzzle.source),
      );
    } finally {
      board.revert();
      board.allow(isSolved ? null : mover);
      giveUp.toggleAttribute("disabled", false);
    }
  }

  board.roles = game.roles;
  const chooser = themeChooser(id, puzzle.choices, theme);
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
    chooser.element,
  );
  const element = h("div", { class: "table" }, arena.element, panel);
  show(puzzle, null);
  board.allow(mover);
  return { title: "Puzzle", element, close: chooser.close };
}
