// Turns pointing at cells into moves, by the scene's gestures alone.

/** @typedef {{move: string, stops: string[]}} Way The cells to point at, in order. */

export class Pointer {
  /** The cell that has been picked up, and any landings that have been chosen since. @type {string[]} */
  path = [];
  /** @type {Way[]} */
  #ways;
  #cells;
  #hops;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#cells = new Map(scene.cells.map((cell) => [cell.name, cell]));
    this.#hops = new Map(Object.entries(scene.hops));
    this.#ways = Object.entries(scene.gestures).flatMap(([move, gesture]) =>
      // The player chooses the way of a chain of hops, so its landings are not fixed.
      stopsOf(this.#hops.size ? { ...gesture, route: [] } : gesture).map((stops) => ({
        move,
        stops,
      })),
    );
    this.origins = new Set(
      this.#ways.filter(({ stops }) => stops.length > 1).map(({ stops }) => stops[0]),
    );
  }

  /** @param {string} name */
  meant(name) {
    return this.#cells.get(name)?.stands_for ?? name;
  }

  /** The part of the path that a way must begin with. */
  get #fixed() {
    return this.#hops.size ? this.path.slice(0, 1) : this.path;
  }

  /** Where one more hop leads. @param {string[]} path */
  #onward(path) {
    return (this.#hops.get(path.at(-1) ?? "") ?? []).filter((name) => !path.includes(name));
  }

  /** The move that ends at the latest landing, if the piece may stop there. */
  get stop() {
    return this.#hops.size && this.path.length > 1
      ? this.movesTo(this.path[this.path.length - 1])[0]
      : undefined;
  }

  /** The ways that go on from the path; with none, those that need only one cell. */
  get open() {
    const path = this.#fixed;
    return this.#ways.filter(({ stops }) =>
      path.length
        ? stops.length > path.length && path.every((name, n) => stops[n] === name)
        : stops.length === 1,
    );
  }

  /** Where pointing next would move, or land on the way. */
  get targets() {
    return new Set(
      this.open.flatMap(({ stops }) => [stops[this.#fixed.length], stops[stops.length - 1]]),
    );
  }

  /** The targets, unless they are simply every cell of their kind. */
  get markedTargets() {
    if (this.stop) return new Set(this.#onward(this.path));
    const kind = (/** @type {Cell | undefined} */ cell) =>
      `${cell?.ground} ${cell?.piece === undefined}`;
    const { targets } = this;
    const kinds = new Set([...targets].map((name) => kind(this.#cells.get(name))));
    const alike = [...this.#cells.values()].filter((cell) => kinds.has(kind(cell)));
    return this.path.length || targets.size < alike.length ? targets : new Set();
  }

  /** The moves that pointing here would choose between, if it would end one. @param {string} name */
  movesTo(name) {
    const ending = this.open.filter(({ stops }) => stops.at(-1) === name);
    const direct = ending.filter(({ stops }) => stops.length === this.#fixed.length + 1);
    const isLanding = this.open.some(({ stops }) => stops[this.#fixed.length] === name);
    return [...new Set((isLanding ? direct : ending).map(({ move }) => move))];
  }

  /**
   * Picks up, lands, puts down or moves.
   * @param {string} name
   * @param {boolean} isDrop A piece that is dropped goes there and no further, or else nowhere.
   * @returns {string[] | null} The moves that are meant, if any yet; null if it means nothing.
   */
  point(name, isDrop = false) {
    const held = this.path;
    const canHopOn = this.#onward(held).includes(name) && this.#onward([...held, name]).length > 0;
    const moves = canHopOn && !isDrop ? [] : this.movesTo(name);
    const isLanding = this.targets.has(name);
    const begun = new Set(this.open.map(({ move }) => move));
    this.path = [];
    if (moves.length) return moves;
    if (isLanding) this.path = [...held, name];
    else if (held.includes(name)) return [];
    else if (isDrop) return null;
    else if (this.origins.has(name)) this.path = [name];
    else {
      // With one dot in hand, a tap that misses the next must not draw some other line.
      const finished = this.movesTo(name).filter((move) => begun.has(move));
      return finished.length ? finished : null;
    }
    return [];
  }
}

/** @param {Gesture} gesture @returns {string[][]} */
function stopsOf({ origin, target, route = [], either_way, shortcuts = [] }) {
  if (!target) return [];
  if (!origin) return [[target], ...shortcuts];
  return [[origin, ...route, target], ...(either_way ? [[target, origin]] : []), ...shortcuts];
}

/**
 * The scene as a gesture leaves it, as far as the gesture alone can say. It is drawn while the
 * server works out the rest: captures, flips, the rook that castles.
 * @param {Scene} scene @param {Gesture} gesture @param {number} mover
 * @returns {Scene}
 */
export function foresee(scene, { origin, target = "", route = [], piece: becomes }, mover) {
  const cells = new Map(scene.cells.map((cell) => [cell.name, { ...cell }]));
  const [from, to] = [cells.get(origin ?? ""), cells.get(target)];
  const onRoute = route.flatMap((name) => cells.get(name) ?? []);
  const pieces = becomes ? [...scene.pieces, becomes] : scene.pieces;
  const ownerOf = (/** @type {Cell} */ cell) => pieces[cell.piece ?? -1]?.owner;
  if (to?.count !== undefined) {
    to.count = 0;
    for (const cell of onRoute) cell.count = (cell.count ?? 0) + 1;
  } else if (to && from?.piece !== undefined) {
    if (ownerOf(to) !== ownerOf(from))
      [from.piece, to.piece] = [undefined, becomes ? pieces.length - 1 : from.piece];
  } else if (to?.piece !== undefined) {
    for (const cell of [to, ...onRoute]) cell.piece = undefined;
  } else if (to) {
    const owner = to.ground === "edge" ? null : mover;
    const own = pieces.slice(0, scene.kit).findIndex((piece) => piece.owner === owner);
    if (own >= 0) to.piece = own;
    if (own >= 0 && from) [from.piece, from.joined, to.joined] = [own, target, origin];
  }
  return { ...scene, cells: [...cells.values()], pieces, gestures: {}, alerts: [] };
}
