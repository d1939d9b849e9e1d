// A game: being played, reviewed or analysed.

import { fill, h, Region } from "../../../drawing/dom.js";
import { Arena, explain } from "../board/arena.js";
import { Board } from "../board/board.js";
import { entitle, failure, note, waiting } from "../router.js";
import { sound } from "../sound.js";
import { button } from "../widgets.js";
import { Actions, STEPS } from "./actions.js";
import { Advice, notesOn } from "./advice.js";
import { MoveList } from "./moves.js";
import { Review } from "./review.js";
import { Sitting } from "./sitting.js";
import { Status } from "./status.js";

/** @import { Tab } from "./sitting.js" */

/** @type {[Tab, string][]} */
const TABS = [
  ["game", "Game"],
  ["review", "Review"],
  ["analysis", "Analysis"],
];
/** Milliseconds. Safari refuses a page that rewrites its address too often. */
const ADDRESS_DELAY = 350;

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  return new GamePage(url);
}

/** @param {URL} url */
function read({ pathname, hash }) {
  const [, kind, id, tab] = pathname.split("/");
  const node = /^#\d+$/.test(hash) ? Number(hash.slice(1)) : undefined;
  return { address: `/${kind}/${id}`, tab: TABS.find(([name]) => name === tab)?.[0], node };
}

class GamePage {
  title = "Game";
  element = h("div");
  #sitting;
  #board;
  #arena;
  #heading = new Region("heading");
  #parts;
  #layout;
  /** @type {{scene: Scene, cursor: number, bottom: number, isOver: boolean} | undefined} */
  #drawn;
  #addressTimer = 0;

  /** @param {URL} url */
  constructor(url) {
    const { address, tab, node } = read(url);
    const sitting = new Sitting(address, node, {
      changed: () => this.#draw(),
      refused: () => this.#board.revert(),
      closed: (text) => fill(this.element, failure(text)),
    });
    sitting.choices.tab = tab;
    this.#sitting = sitting;
    this.#board = new Board({
      move: (move) => sitting.play(move),
      refuse: (origin, target) => explain(sitting.state, origin, target),
    });
    this.#arena = new Arena(this.#board);
    this.#parts = [Status, Review, Advice, MoveList, Actions].map((Part) => new Part(sitting));
    const panel = h(
      "section",
      { class: "panel", "aria-label": "The game" },
      this.#heading.element,
      this.#parts.map((part) => part.element),
    );
    this.#layout = h("div", { class: "table" }, this.#arena.element, panel);
    addEventListener("keydown", this.#key);
  }

  /** @param {URL} url */
  follow(url) {
    const { address, tab, node } = read(url);
    if (address !== this.#sitting.address) return false;
    if (node !== undefined && !this.#sitting.isContested) this.#sitting.send("go_to", { node });
    this.#sitting.choose({ tab, retry: undefined });
    return true;
  }

  close() {
    this.#sitting.close();
    this.#arena.close();
    clearTimeout(this.#addressTimer);
    removeEventListener("keydown", this.#key);
  }

  #draw() {
    const sitting = this.#sitting;
    const { state, tab } = sitting;
    if (!state.scene) return void fill(this.element, waiting(sitting.absence));
    if (!this.#layout.parentNode) {
      fill(this.element, this.#layout);
      this.title = state.title;
      entitle(this.title);
    }
    this.#layout.dataset.tab = tab;
    this.#layout.dataset.node = `${state.cursor}`;
    this.#drawBoard();
    this.#heading.update([state.title, tab, sitting.isContested], () => this.#drawHeading());
    clearTimeout(this.#addressTimer);
    const address = location.pathname + (sitting.isContested ? "" : `#${state.cursor}`);
    if (address !== location.pathname + location.hash)
      this.#addressTimer = setTimeout(() => note(address), ADDRESS_DELAY);
    // Last, since a part may leave for another page, and no timer may outlast this one.
    for (const part of this.#parts) part.update();
  }

  #drawHeading() {
    const { state, tab, address, isContested } = this.#sitting;
    const rules = button("Rules", `/rules/${state.game}`, {
      icon: "help",
      class: "quiet",
    });
    const tabs = TABS.map(([name, label]) =>
      h("a", { href: `${address}/${name}`, "aria-current": name === tab && "page" }, label),
    );
    return [
      h("header", {}, h("h1", {}, state.title), rules),
      !isContested && h("nav", { class: "tabs", "aria-label": "Views of the game" }, tabs),
    ];
  }

  #drawBoard() {
    const sitting = this.#sitting;
    const { state, choices, tab, node } = sitting;
    const { scene, last, cursor, clocks } = state;
    const bottom = (sitting.own ?? 0) ^ Number(choices.flipped);
    const drawn = this.#drawn;
    this.#drawn = { scene, cursor, bottom, isOver: Boolean(state.outcome) };
    this.#board.roles = state.roles;
    if (scene !== drawn?.scene || bottom !== drawn.bottom || cursor !== drawn.cursor) {
      this.#board.show({
        scene,
        last,
        bottom,
        isNext: cursor > 0 && node.parent === drawn?.cursor,
      });
    }
    this.#board.allow(sitting.can("play") ? state.mover : null, notesOn(sitting));
    if (state.outcome && drawn && !drawn.isOver) {
      const { winner } = state.outcome;
      sound(winner !== null && winner === (sitting.own ?? winner) ? "win" : "end");
    }

    const [first, second] = [0, 1].map((side) => ({
      name: sitting.nameOf(side),
      role: state.roles[side],
      isToMove: state.mover === side && !state.result,
      remark: state.thinking === side ? "thinking…" : state.present[side] ? "" : "not here",
      seconds: clocks?.remaining[side],
      isRunning: clocks?.running === side && !sitting.absence,
    }));
    this.#arena.update(scene, [first, state.solitaire ? null : second], bottom);
    const isWanted =
      choices.evaluation || tab === "review" || (tab === "analysis" && choices.engine);
    this.#arena.evaluate(isWanted && !state.solitaire && !choices.retry, state.outlook);
  }

  /** @param {KeyboardEvent} event */
  #key = (event) => {
    const isTyping = /** @type {Element} */ (event.target).closest(
      "input, textarea, select, dialog",
    );
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const step = STEPS.find(({ key }) => key === event.key);
    if (step) this.#sitting.send("step", { plies: step.plies });
    else if (event.key === "f") this.#sitting.choose({ flipped: !this.#sitting.choices.flipped });
    else if (event.key === "h") this.#sitting.send("hint");
    else return;
    event.preventDefault();
  };
}
