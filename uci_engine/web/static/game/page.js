// A game: being played, reviewed or analysed.

import { fill, h, Region } from "../../../drawing/dom.js";
import { Arena, explain } from "../board/arena.js";
import { Board } from "../board/board.js";
import { hasMovingPieces } from "../board/premove.js";
import { Explorer } from "../library/explorer.js";
import { preference } from "../preferences.js";
import { Departure } from "../repertoire/departure.js";
import { entitle, failure, note, waiting } from "../router.js";
import { ask } from "../server.js";
import { sound } from "../sound.js";
import { Actions, STEPS } from "./actions.js";
import { Advice, notesOn } from "./advice.js";
import { celebrate } from "./celebration.js";
import { Engine } from "./engine.js";
import { Facts } from "./facts.js";
import { Pens } from "./menu.js";
import { MoveList } from "./moves.js";
import { Review } from "./review.js";
import { Sitting } from "./sitting.js";
import { fateOf, Status } from "./status.js";

/** @import { Tab } from "./sitting.js" */
/**
 * @typedef {object} Part
 * @property {HTMLElement} [element] Its place in the panel.
 * @property {HTMLElement[]} [beside] What goes on the board's other side, where there is room.
 * @property {() => void} update
 * @property {() => void} [close]
 */

/** @type {[Tab, string][]} */
const TABS = [
  ["game", "Game"],
  ["review", "Review"],
  ["analysis", "Analysis"],
];
/** Milliseconds. Safari refuses a page that rewrites its address too often. */
const ADDRESS_DELAY = 350;
const PARTS = [Status, Departure, Pens, Review, Engine, Advice, Facts, MoveList, Explorer, Actions];
const wide = matchMedia("(min-width: 1200px) and (min-aspect-ratio: 1.6)");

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
  #tabs = new Region("views");
  #margin = h("section", { class: "margin", "aria-label": "About the game" });
  #panel = h("section", { class: "panel", "aria-label": "The game" });
  /** @type {Part[]} */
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
      sketch: (shape) => sitting.sketch(shape),
      reach: () =>
        ask("POST", "position/premoves", {
          game: sitting.state.game,
          position: sitting.state.position,
        }),
      settle: () => sitting.choose(),
    });
    this.#board.element.append(sitting.preview.element);
    this.#arena = new Arena(this.#board);
    this.#parts = PARTS.map((Part) => new Part(sitting));
    this.#layout = h("div", { class: "table" }, this.#arena.element, this.#panel, this.#margin);
    this.#arrange();
    wide.addEventListener("change", this.#arrange);
    addEventListener("keydown", this.#key);
  }

  /** @param {URL} url */
  follow(url) {
    const { address, tab, node } = read(url);
    if (address !== this.#sitting.address) return false;
    if (node !== undefined && !this.#sitting.isContested) this.#sitting.send("go_to", { node });
    this.#sitting.choose({ tab, retry: undefined, pen: undefined });
    return true;
  }

  close() {
    for (const part of this.#parts) part.close?.();
    wide.removeEventListener("change", this.#arrange);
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
    this.#tabs.update([tab, sitting.isContested], () => this.#drawTabs());
    clearTimeout(this.#addressTimer);
    const address = location.pathname + (sitting.isContested ? "" : `#${state.cursor}`);
    if (address !== location.pathname + location.hash)
      this.#addressTimer = setTimeout(() => note(address), ADDRESS_DELAY);
    // Last, since a part may leave for another page, and no timer may outlast this one.
    for (const part of this.#parts) part.update();
  }

  #arrange = () => {
    const parts = this.#parts;
    this.#margin.hidden = !wide.matches;
    fill(
      this.#panel,
      this.#tabs.element,
      parts.flatMap(({ element, beside = [] }) => [...beside, element]),
    );
    const beside = parts.toReversed().flatMap((part) => part.beside ?? []);
    if (wide.matches) fill(this.#margin, beside);
  };

  #drawTabs() {
    const { tab, address, isContested } = this.#sitting;
    const tabs = TABS.map(([name, label]) =>
      h("a", { href: `${address}/${name}`, "aria-current": name === tab && "page" }, label),
    );
    return !isContested && h("nav", { class: "tabs", "aria-label": "Views of the game" }, tabs);
  }

  #drawBoard() {
    const sitting = this.#sitting;
    const { state, choices, tab, node, bottom, own } = sitting;
    const { scene, last, cursor, clocks } = state;
    const drawn = this.#drawn;
    this.#drawn = { scene, cursor, bottom, isOver: drawn?.isOver ?? Boolean(state.outcome) };
    this.#board.roles = state.roles;
    this.#board.own = state.source === "played" ? own : null;
    if (scene !== drawn?.scene || bottom !== drawn.bottom || cursor !== drawn.cursor) {
      this.#board.show({
        scene,
        last,
        bottom,
        isNext: cursor > 0 && node.parent === drawn?.cursor,
      });
    }
    this.#board.allow(sitting.can("play") ? state.mover : null, notesOn(sitting), this.#premover);
    this.#board.takePen(choices.pen);
    sitting.isMoving = this.#board.isBusy;
    if (state.outcome && !this.#drawn.isOver && !sitting.isMoving) {
      const isWon = fateOf(sitting) === "won";
      this.#drawn.isOver = true;
      sound(isWon ? "win" : "end");
      if (isWon) celebrate(this.#board.element);
    }

    const [first, second] = [0, 1].map((side) => ({
      name: sitting.nameOf(side),
      role: state.roles[side],
      rating: state.ratings[side],
      material: state.material[side],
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

  /** Where pieces are only placed, a stray tap would be a move, so only a clock makes it worth while. */
  get #premover() {
    const { state, own, isContested, absence } = this.#sitting;
    const isWaiting = isContested && state.cursor === state.head && state.mover !== own;
    const isWanted =
      preference("premoves") === "on" && (state.clocks || hasMovingPieces(state.scene));
    return isWaiting && isWanted && !(state.paused || absence) ? own : null;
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
    else if (event.key === "c" && this.#sitting.mayComment)
      this.#sitting.choose({ commenting: this.#sitting.state.cursor });
    else return;
    event.preventDefault();
  };
}
