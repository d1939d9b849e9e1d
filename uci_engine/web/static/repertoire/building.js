// Walking through a repertoire on the board, and changing it.

import { counted, fill, h, Region } from "../../../drawing/dom.js";
import { Arena, explain } from "../board/arena.js";
import { Board } from "../board/board.js";
import { gradeSign } from "../game/grades.js";
import { go, note } from "../router.js";
import { ask } from "../server.js";
import { button, dialog, field, form, select, submit, toast } from "../widgets.js";
import { addressOf, beginsWith, percent, wayIn } from "./shared.js";

/** @import { View, Way } from "./shared.js" */
/** @typedef {{move: string, text: string, games: number, share: number, is_known: boolean}} Played */

/** @type {View} */
export async function openMoves(repertoire, game, query) {
  const path = `repertoires/${repertoire.id}/position`;
  const way = wayIn(query);
  /** @type {RepertoirePosition} */
  let place = await ask("POST", path, way ?? {});
  const [[start]] = place.starts;
  if (!way && start) place = await ask("POST", path, { start });
  const builder = new Builder(repertoire, game, place);
  return { element: builder.element, close: () => builder.close() };
}

class Builder {
  #repertoire;
  #place;
  /** The furthest that this line has been followed, so that a step back can be taken again. @type {string[]} */
  #ahead = [];
  /** The position that was last asked for, which may not have come yet. @type {Way} */
  #wanted;
  #isOpen = true;
  #board;
  #arena;
  #line = new Region("way", { role: "group", "aria-label": "The line" });
  #keeping = new Region("keeping", { role: "status" });
  #branches = new Region("branches");
  #played = h("div", { class: "played" });
  #more = new Region("stack");

  /** @param {ListedRepertoire} repertoire @param {Game} game @param {RepertoirePosition} place */
  constructor(repertoire, game, place) {
    this.#repertoire = repertoire;
    this.#place = place;
    this.#wanted = place;
    this.#board = new Board({
      move: (move) => this.#follow(move).catch((error) => this.#refused(error)),
      refuse: (origin, target) =>
        explain({ ...this.#place.shown, game: repertoire.game }, origin, target),
    });
    this.#board.roles = game.roles;
    this.#arena = new Arena(this.#board);
    const steps = h(
      "div",
      { class: "row" },
      button("First position", () => this.#goBack(0), { icon: "first", class: "bare" }),
      button("Previous move", () => this.#goBack(-1), { icon: "back", class: "bare" }),
      button("Next move", () => this.#goOn(), { icon: "next", class: "bare" }),
    );
    const panel = h(
      "section",
      { class: "panel stack sheet", "aria-label": "The repertoire’s moves" },
      steps,
      [this.#line, this.#keeping, this.#branches].map((region) => region.element),
      this.#played,
      this.#more.element,
    );
    this.element = h("div", { class: "table" }, this.#arena.element, panel);
    addEventListener("keydown", this.#key);
    this.#draw(true, false);
  }

  close() {
    this.#isOpen = false;
    removeEventListener("keydown", this.#key);
  }

  /** @param {string} action @param {unknown} body */
  #ask(action, body) {
    return ask("POST", `repertoires/${this.#repertoire.id}/${action}`, body);
  }

  /** @param {string[]} more @returns {Way} */
  #way(...more) {
    return { start: this.#place.start, moves: [...this.#place.moves, ...more] };
  }

  /** @param {Way} way */
  async #goTo(way) {
    this.#wanted = way;
    /** @type {RepertoirePosition} */
    const place = await this.#ask("position", way);
    if (way !== this.#wanted || !this.#isOpen) return;
    const before = this.#place;
    this.#place = place;
    note(addressOf(this.#repertoire.id, place));
    const isOnward = place.start === before.start && beginsWith(place.moves, before.moves);
    const plies = place.moves.length - before.moves.length;
    this.#draw(!isOnward || plies > 0, isOnward && plies === 1);
  }

  /** @param {unknown} error */
  #refused(error) {
    this.#wanted = this.#place;
    this.#board.revert();
    throw error;
  }

  /** @param {string} move */
  #follow(move) {
    return this.#goTo(this.#way(move));
  }

  /** @param {number} end As for `slice`. */
  #goBack(end) {
    const { start, moves } = this.#wanted;
    return this.#goTo({ start, moves: moves.slice(0, end) });
  }

  #goOn() {
    const { start, moves } = this.#wanted;
    const isHere = moves.length === this.#place.moves.length;
    const move = this.#ahead[moves.length] ?? (isHere && this.#place.branches[0]?.move);
    return move && this.#goTo({ start, moves: [...moves, move] });
  }

  /** @param {string} action @param {object} fields */
  async #edit(action, fields) {
    const answer = await this.#ask("edit", { action, ...fields });
    await this.#goTo(action === "restore" ? answer.line : this.#way());
    return answer;
  }

  /** @param {PreparedMove} branch */
  async #delete({ move, label }) {
    const { deletion } = await this.#edit("delete", { line: this.#way(move) });
    this.#ahead = this.#place.moves;
    toast(`${label} is deleted.`, () => this.#edit("restore", { deletion }));
  }

  #comment() {
    const line = this.#way();
    const text = h("textarea", { rows: 4, autofocus: true }, this.#place.written);
    const save = async () => {
      await this.#edit("comment", { line, text: text.value });
      shown.close();
    };
    const label = line.moves.length ? `On ${this.#place.texts.at(-1)}` : "Before the first move";
    const shown = dialog(
      "Comment",
      form({ class: "stack" }, save, field(label, text), submit("Save")),
    );
  }

  async #analyse() {
    const wish = { game: this.#repertoire.game, analysis: true, ...this.#way() };
    go(`/game/${(await ask("POST", "games", wish)).id}`);
  }

  /** @param {boolean} hasMoved @param {boolean} isNext */
  #draw(hasMoved, isNext) {
    const place = this.#place;
    const { scene, last, mover } = place.shown;
    const bottom = this.#repertoire.side;
    if (!beginsWith(this.#ahead, place.moves)) this.#ahead = place.moves;
    if (hasMoved) this.#board.show({ scene, last, isNext, bottom });
    this.#arena.update(scene, [null, null], bottom);
    const arrows = place.branches.map(({ move }, n) => ({
      gesture: scene.gestures[move],
      kind: n ? "other" : mover === bottom ? "hint" : "",
    }));
    this.#board.allow(mover, {
      arrows: arrows.filter(({ gesture }) => gesture),
      shapes: place.shapes,
    });
    this.#line.update([place.texts, place.kept], () => this.#drawLine());
    this.#keeping.update([place.moves, place.kept, place.comment], () => this.#drawKeeping());
    this.#branches.update(place, () => this.#drawBranches());
    this.#more.update(place, () => this.#drawMore());
    if (hasMoved) fill(this.#played);
    this.#drawPlayed();
  }

  #drawLine() {
    const { texts, kept } = this.#place;
    return texts.map((text, n) => {
      const props = {
        type: "button",
        class: !kept[n] && "unkept",
        "aria-current": n === texts.length - 1 && "true",
        click: () => this.#goBack(n + 1),
      };
      return h("button", props, text);
    });
  }

  #drawKeeping() {
    const { kept, comment, is_known } = this.#place;
    const count = kept.filter((isKept) => !isKept).length;
    const add = () => this.#edit("add", { line: this.#way() });
    return [
      comment && h("p", { class: "remark" }, comment),
      count > 0 && is_known && h("p", {}, "This order of moves transposes into the repertoire."),
      count > 0 && button(`Add ${counted(count, "move")}`, add, { class: "primary" }),
    ];
  }

  #drawBranches() {
    const { branches, shown } = this.#place;
    const isOwn = shown.mover === this.#repertoire.side;
    if (!branches.length) {
      const advice = isOwn
        ? "Play the move that you mean to play."
        : "Play a reply to prepare for.";
      const isOver = !Object.keys(shown.scene.gestures).length;
      return h("p", { class: "faint" }, isOver ? "The game is over." : advice);
    }
    const rows = branches.map((branch, n) => {
      const { move, label, onward, comment, grade, verdict } = branch;
      const promote = () => this.#edit("promote", { line: this.#way(move) });
      return h(
        "li",
        {},
        h(
          "button",
          { type: "button", click: () => this.#follow(move) },
          h("span", {}, h("b", {}, label), " ", h("small", {}, onward)),
          comment && h("small", { class: "brief" }, comment),
          grade && h("small", { class: "fault" }, gradeSign(grade), verdict),
        ),
        n > 0 &&
          button(`Make ${label} the main move`, promote, { icon: "up", class: "bare quiet" }),
        button(`Delete ${label}`, () => this.#delete(branch), { icon: "bin", class: "bare quiet" }),
      );
    });
    return [h("h2", {}, isOwn ? "You play" : "Replies"), h("ul", {}, rows)];
  }

  async #drawPlayed() {
    const place = this.#place;
    /** @type {Played[]} */
    const moves = await this.#ask("played", this.#way());
    if (place !== this.#place || !moves.length) return;
    const entries = moves.map(({ move, text, games, share, is_known }) =>
      h(
        "button",
        { type: "button", class: is_known && "known", click: () => this.#follow(move) },
        h("b", {}, text, is_known && h("span", { class: "unseen" }, ", in the repertoire")),
        h("small", {}, `${games.toLocaleString("en")} · ${percent(share)}`),
      ),
    );
    fill(this.#played, h("h2", {}, "In the library’s games"), h("div", {}, entries));
  }

  #drawMore() {
    const { start, starts, deletions, is_known, branches } = this.#place;
    const chapters = starts.map(
      ([position, title], n) =>
        /** @type {Pair<string>} */ ([position ?? "", title || `Start ${n + 1}`]),
    );
    const chooser = select(chapters, start ?? "", {
      change: () => this.#goTo({ start: chooser.value || null, moves: [] }),
    });
    const deleted = deletions.map(([deletion, text]) =>
      h(
        "li",
        {},
        h("span", {}, text),
        button(`Bring back ${text}`, () => this.#edit("restore", { deletion }), {
          icon: "undo",
          class: "bare quiet",
        }),
      ),
    );
    return [
      h(
        "div",
        { class: "row wrapping" },
        button("Comment", () => this.#comment()),
        button("Analyse", () => this.#analyse()),
        is_known &&
          branches.length > 0 &&
          button("Drill from here", addressOf(this.#repertoire.id, this.#place, "drill")),
      ),
      starts.length > 1 && field("Starting position", chooser),
      deleted.length > 0 &&
        h(
          "details",
          { class: "branches" },
          h("summary", {}, "Deleted lines"),
          h("ul", {}, deleted),
        ),
    ];
  }

  /** @param {KeyboardEvent} event */
  #key = (event) => {
    const isTyping = /** @type {Element} */ (event.target).closest("input, select, dialog");
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (event.key === "ArrowLeft") this.#goBack(-1);
    else if (event.key === "ArrowRight") this.#goOn();
    else if (event.key === "Home") this.#goBack(0);
    else return;
    event.preventDefault();
  };
}
