// Turns pointing at cells into moves, by following the scene's steps.

export class Pointer {
  /** The cell that has been picked up, and any landings that have been chosen since. @type {string[]} */
  path = [];
  #steps;
  #cells;

  /** @param {Scene} scene */
  constructor({ cells, steps }) {
    this.#cells = new Map(cells.map((cell) => [cell.name, cell]));
    this.#steps = steps;
    this.step = steps[0];
    this.origins = new Set(Object.keys(this.step.taps));
  }

  /** @param {string} name */
  meant(name) {
    return this.#cells.get(name)?.stands_for ?? name;
  }

  /** Where pointing next would move, or land on the way. */
  get targets() {
    return new Set(Object.keys(this.step.targets));
  }

  /** The moves that a drop here would choose between. @param {string} name */
  movesTo(name) {
    const effect = this.step.targets[name];
    return Array.isArray(effect) ? effect : [];
  }

  /** @returns The path that it had. */
  putDown() {
    const held = this.path;
    [this.path, this.step] = [[], this.#steps[0]];
    return held;
  }

  /**
   * Picks up, lands, puts down or moves.
   * @param {string} name
   * @returns {string[] | null} The moves that are meant, if any yet; null if it means nothing.
   */
  point(name, isDrop = false) {
    const { taps, targets } = this.step;
    const effect = (isDrop ? undefined : taps[name]) ?? targets[name];
    const held = this.putDown();
    if (Array.isArray(effect)) return effect;
    if (effect) [this.path, this.step] = [[...held, name], this.#steps[effect]];
    else if (!held.includes(name))
      return !isDrop && this.origins.has(name) ? this.point(name) : null;
    return [];
  }
}

/**
 * The scene as a gesture leaves it, as far as the gesture alone can say. It is drawn while the
 * server works out the rest: captures, flips, the rook that castles.
 * @param {Scene} scene @param {Gesture} gesture @param {number} mover
 * @returns {Scene}
 */
export function foresee(
  scene,
  { origin, target = "", route = [], blast = [], piece: becomes },
  mover,
) {
  const cells = new Map(scene.cells.map((cell) => [cell.name, { ...cell }]));
  const [from, to] = [cells.get(origin ?? ""), cells.get(target)];
  const onRoute = route.flatMap((name) => cells.get(name) ?? []);
  const pieces = [...scene.pieces, ...(becomes ? [becomes] : [])];
  const ownerOf = (/** @type {Cell} */ cell) => pieces[cell.piece ?? -1]?.owner;
  if (to?.count !== undefined) {
    to.count = 0;
    for (const cell of onRoute) cell.count = (cell.count ?? 0) + 1;
  } else if (from && blast.length) {
    for (const cell of [from, ...blast.flatMap((name) => cells.get(name) ?? [])])
      cell.piece = undefined;
  } else if (to && from?.stock) {
    [from.stock, to.piece] = [from.stock - 1 || undefined, from.piece];
  } else if (to && from?.piece !== undefined) {
    if (ownerOf(to) !== ownerOf(from))
      [from.piece, to.piece] = [undefined, becomes ? pieces.length - 1 : from.piece];
  } else if (to?.piece !== undefined) {
    for (const cell of [to, ...onRoute]) cell.piece = undefined;
  } else if (to) {
    const owner = to.ground === "edge" ? null : mover;
    let own = pieces.slice(0, scene.kit).findIndex((piece) => piece.owner === owner);
    // A line belongs to nobody, but is shown in the colour of whoever drew it.
    if (own >= 0 && owner === null) own = pieces.push({ ...pieces[own], owner: mover }) - 1;
    if (own >= 0) to.piece = own;
    if (own >= 0 && from) [from.piece, from.joined, to.joined] = [own, target, origin];
  }
  return { ...scene, cells: [...cells.values()], pieces, gestures: {}, alerts: [] };
}
