// Choosing a move while it is still the opponent's turn.

import { isPocket, pieceOn } from "../../../drawing/layout.js";
import { Pointer } from "./pointer.js";

/** @typedef {{origin?: string, target: string}} Premove */
/** @typedef {Record<string, string[]>} Reach Where each piece could go after some reply. */

/** It takes the same taps and drags as a move does, by steps of its own making. */
export class Premover extends Pointer {
  #held;

  /** @param {Scene} scene @param {number} side */
  constructor(scene, side) {
    const gestures = Object.values(scene.gestures);
    const isOwn = (/** @type {Cell} */ cell) => scene.pieces[pieceOn(cell) ?? -1]?.owner === side;
    const own = hasMovingPieces(scene) ? scene.cells.filter(isOwn) : [];
    const free = scene.cells
      .filter((cell) => !(isOwn(cell) || isPocket(cell)))
      .map(({ name }) => name);
    const held = new Map(own.map(({ name }) => [name, stepTo(free)]));
    const first = {
      ...stepTo(gestures.some(({ origin }) => origin) ? [] : free),
      taps: Object.fromEntries(own.map(({ name }, n) => [name, n + 1])),
    };
    super({ ...scene, steps: [first, ...held.values()] });
    this.#held = held;
  }

  /** Until it is told, a piece may go anywhere but on to its own side's. @param {Reach} reach */
  learn(reach) {
    for (const [origin, step] of this.#held)
      Object.assign(step, stepTo(reach[origin] ?? []), { marked: reach[origin] ?? [] });
  }
}

/** @param {Scene} scene */
export function hasMovingPieces({ gestures }) {
  return Object.values(gestures).some(({ origin, either_way }) => origin && !either_way);
}

/**
 * The move that it has turned out to be, if it is legal. A pawn becomes the first piece on offer.
 * @param {Scene} scene @param {Premove} premove
 */
export function moveFor(scene, { origin, target }) {
  const pointer = new Pointer(scene);
  if (origin && !pointer.point(origin)) return undefined;
  const moves = pointer.movesTo(pointer.meant(target));
  return moves.length === 1 || scene.gestures[moves[0]]?.piece ? moves[0] : undefined;
}

/** @param {string[]} cells @returns {Step} */
function stepTo(cells) {
  const targets = Object.fromEntries(cells.map((name) => [name, [name]]));
  return { targets, taps: {}, marked: [], stop: null };
}
