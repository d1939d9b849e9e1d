// What stands round a board: the two players, their clocks, and the evaluation bar.

import { counted, fill, h, Region } from "../../../drawing/dom.js";
import { isPocket } from "../../../drawing/layout.js";
import { pieceIcon } from "../../../drawing/pieces.js";
import { ask } from "../server.js";
import { toast } from "../widgets.js";

/** @import { Board } from "./board.js" */
/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string} role
 * @property {boolean} isToMove
 * @property {string} [remark]
 * @property {string} [rating]
 * @property {Material} [material]
 * @property {number | null} [seconds]
 * @property {boolean} [isRunning]
 */

const LOW_SECONDS = 10;
const TICK = 100;
/** More taken pieces of one kind than this are counted, and not lined up. */
const MOST_LINED_UP = 3;

export class Arena {
  #plates = [new Plate(), new Plate()];
  #bar = h("div", { class: "evaluation", role: "img", hidden: true }, h("i"), h("span"));
  #notes = h("p", { class: "notes" });

  /** @param {Board} board */
  constructor(board) {
    const [top, bottom] = this.#plates.map((plate) => plate.element);
    const middle = h("div", { class: "middle" }, this.#bar, board.element);
    this.element = h(
      "section",
      { class: "arena", "aria-label": "Board and players" },
      top,
      middle,
      this.#notes,
      bottom,
    );
  }

  /** @param {Scene} scene @param {Pair<Player | null>} players @param {number} bottom */
  update(scene, players, bottom) {
    for (const [n, side] of [1 - bottom, bottom].entries())
      this.#plates[n].update(players[side], side, scene);
    const notes = scene.notes.join(" · ");
    if (this.#notes.textContent !== notes) fill(this.#notes, notes);
    this.#bar.style.setProperty("--near", scene.colours[bottom]);
    this.#bar.style.setProperty("--far", scene.colours[1 - bottom]);
    this.#bar.dataset.bottom = `${bottom}`;
  }

  /** @param {boolean} isShown @param {Outlook | null} outlook Without one it stays as it was. */
  evaluate(isShown, outlook) {
    const bar = this.#bar;
    bar.hidden = !isShown;
    bar.ariaLabel = `Evaluation: ${outlook?.label ?? "not known yet"}`;
    fill(bar.children[1], outlook?.label);
    if (!outlook) return;
    bar.style.setProperty(
      "--share",
      `${bar.dataset.bottom === "1" ? 1 - outlook.share : outlook.share}`,
    );
  }

  close() {
    for (const plate of this.#plates) plate.update(null, 0);
  }
}

class Plate {
  #who = new Region("who");
  #clock = h("span", { class: "clock", role: "timer" });
  #timer = 0;
  #setting = "";
  element = h("div", { class: "player" }, this.#who.element, this.#clock);

  /** @param {Player | null} player @param {number} side @param {Scene} [scene] */
  update(player, side, scene) {
    this.element.hidden = !player;
    this.#setClock(player?.seconds ?? null, Boolean(player?.isRunning));
    if (!player || !scene) return;
    const { name, role, remark, isToMove, rating, material } = player;
    const tally = scene.tallies?.[side];
    const kit = scene.pieces.slice(0, scene.kit).filter(({ owner }) => owner === side);
    /** @type {Piece} */
    const piece = (kit[0]?.picture ? kit.at(-1) : kit[0]) ?? {
      owner: side,
      shape: "disc",
      glyph: "",
      name: "",
      picture: "",
    };
    this.element.classList.toggle("to-move", isToMove);
    this.#who.update([name, role, remark, tally, side, rating, material], () => [
      pieceIcon(piece, scene.colours),
      h("b", {}, name || role),
      h("small", {}, [rating, name && role, remark].filter(Boolean).join(" · ")),
      material && spoils(material, scene),
      tally !== undefined && h("span", { class: "tally", title: "Score" }, tally),
    ]);
  }

  /** @param {number | null} seconds @param {boolean} isRunning */
  #setClock(seconds, isRunning) {
    const setting = `${seconds} ${isRunning}`;
    if (setting === this.#setting) return;
    this.#setting = setting;
    clearInterval(this.#timer);
    this.#clock.hidden = seconds === null;
    this.#clock.classList.toggle("running", isRunning);
    if (seconds === null) return;
    const began = performance.now();
    const tick = () => {
      const left = Math.max(0, seconds - (isRunning ? (performance.now() - began) / 1000 : 0));
      this.#clock.classList.toggle("low", left < LOW_SECONDS);
      this.#clock.textContent = clockText(left);
    };
    tick();
    if (isRunning) this.#timer = setInterval(tick, TICK);
  }
}

/** @param {number} seconds */
function clockText(seconds) {
  const rest =
    seconds < LOW_SECONDS
      ? (Math.floor(10 * seconds) / 10).toFixed(1).padStart(4, "0")
      : `${Math.floor(seconds % 60)}`.padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${`${minutes}`.padStart(2, "0")}` : minutes}:${rest}`;
}

/** The pieces that a player is ahead by. @param {Material} material @param {Scene} scene */
function spoils({ pieces, lead }, scene) {
  if (!pieces.length) return null;
  const kinds = [...new Set(pieces)].map((n) => ({
    piece: scene.pieces[n],
    count: pieces.filter((each) => each === n).length,
  }));
  const words = kinds.map(({ piece, count }) => counted(count, piece.name)).join(", ");
  const label = `Ahead by ${words}${lead ? `; ${lead} in all` : ""}`;
  const icons = kinds.flatMap(({ piece, count }) =>
    count > MOST_LINED_UP
      ? [pieceIcon(piece, scene.colours), h("i", {}, `×${count}`)]
      : Array.from({ length: count }, () => pieceIcon(piece, scene.colours)),
  );
  return h(
    "span",
    { class: "spoils", role: "img", "aria-label": label, title: label },
    h("span", {}, icons),
    lead > 0 && `+${lead}`,
  );
}

/**
 * Say why pointing at a cell made no move.
 * @param {{game: string, position: string, scene: Scene, mover: number}} place
 * @param {string | null} origin @param {string} target
 */
export async function explain({ game, position, scene, mover }, origin, target) {
  const { text } = await ask("POST", "position/refusal", { game, position, origin, target });
  const cell = scene.cells.find(({ name }) => name === target);
  const piece = scene.pieces[cell?.piece ?? -1];
  const hasOrigins = Object.values(scene.gestures).some((gesture) => gesture.origin);
  let plain = piece ? "That place is taken." : "There is no move there.";
  if (hasOrigins && origin) plain = "That piece cannot go there.";
  else if (cell && isPocket(cell) && !cell.stock) plain = "That pocket is empty.";
  else if (hasOrigins)
    plain =
      piece?.owner === mover ? "That piece has no move." : "Pick up one of your own pieces first.";
  toast(text || plain);
}
