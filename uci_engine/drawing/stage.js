// The pieces on a board, and how they get from one scene to the next.

import { svg } from "./dom.js";
import { burst } from "./grounds.js";
import { pieceOn } from "./layout.js";
import { drawContents } from "./pieces.js";

/** @import { Layout } from "./layout.js" */
/** @typedef {{cell: Cell, kind: string, element: SVGGElement}} Standing */

// In milliseconds.
const SLIDE = 190;
const HOP = 210;
const FLIP = 340;
const EXPLOSION = 520;
const SOWING = 150;
const LONGEST_SOWING = 1600;

const SLIDING_GROUNDS = ["light", "dark", "node"];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Stage {
  element = svg("g");
  /** @type {Map<string, Standing>} */
  #standing = new Map();
  #layout;
  #sound;

  /** @param {Layout} layout @param {(name: "move" | "capture" | "stone") => void} sound */
  constructor(layout, sound = () => {}) {
    this.#sound = sound;
    this.#layout = layout;
  }

  /** Draw a scene at once. @param {Scene} scene */
  set(scene) {
    const { gone, come } = this.#compare(scene);
    for (const { element } of gone) element.remove();
    for (const cell of come) this.#put(cell, scene);
  }

  /**
   * @param {Scene} scene
   * @param {Gesture | null} gesture The move that leads there from what is shown, if one does.
   * @param {string[]} [passed] The part of its way that the piece has already gone.
   * @returns {Promise<unknown> | undefined} For a move that takes long enough to be waited for.
   */
  move(scene, gesture, passed) {
    if (stillness.matches) {
      if (gesture) this.#sound("move");
      return void this.set(scene);
    }
    if (gesture?.route && this.#standing.get(gesture.target ?? "")?.cell.count) {
      return this.#sow(scene, gesture);
    }
    const way =
      gesture?.origin && gesture.target
        ? [gesture.origin, ...(gesture.route ?? []), gesture.target]
        : [];
    const stops = way.slice(Math.max(0, (passed?.length ?? 0) - 1));
    const { gone, come } = this.#compare(scene);
    const take = (/** @type {(it: Standing) => boolean} */ test, /** @type {Cell} */ near) => {
      const distance = (/** @type {Standing} */ { cell }) =>
        Math.hypot(cell.x - near.x, cell.y - near.y);
      const [found] = gone.filter(test).sort((a, b) => distance(a) - distance(b));
      return found && gone.splice(gone.indexOf(found), 1)[0];
    };

    for (const cell of come.sort((a, b) => +(b.name === way.at(-1)) - +(a.name === way.at(-1)))) {
      const { element, kind } = this.#put(cell, scene);
      const mover = cell.name === way.at(-1) && take((it) => it.cell.name === way[0], cell);
      const twin =
        !mover && SLIDING_GROUNDS.includes(cell.ground) && take((it) => it.kind === kind, cell);
      const former =
        !SLIDING_GROUNDS.includes(cell.ground) && take((it) => it.cell.name === cell.name, cell);
      if (mover || twin)
        this.#slide(element, mover ? stops : [twin ? twin.cell.name : "", cell.name]);
      else if (former && cell.ground === "felt") flip(former.element, element);
      else if (cell.count === undefined) this.#enter(element, cell);
      for (const old of [mover, twin, cell.ground !== "felt" && former])
        if (old) old.element.remove();
    }
    const hops = Math.max(0, stops.length - 2);
    for (const { element } of gone) {
      const timing = { duration: SLIDE, delay: hops * HOP };
      element.animate({ opacity: [1, 0] }, timing).onfinish = () => element.remove();
    }
    for (const name of gesture?.blast ?? []) this.#explode(name);
    if (gesture) this.#sound(gone.length ? "capture" : "move");
    return hops ? pause(hops * HOP + SLIDE) : undefined;
  }

  /** Hold a cell's piece somewhere else; or, with no place, put it back. @param {string} name @param {{x: number, y: number}} [place] */
  hold(name, place) {
    const { element, cell } = this.#standing.get(name) ?? {};
    if (!element || cell?.piece === undefined) return;
    element.style.transform = translation(place ?? this.#layout.box(name));
    if (place && element.nextSibling) this.element.append(element);
  }

  /** Takes what is no longer in the scene off the books, but leaves it drawn. @param {Scene} scene */
  #compare(scene) {
    const kinds = new Map(scene.cells.map((cell) => [cell.name, kindOf(cell, scene)]));
    const gone = [...this.#standing.values()].filter(
      ({ cell, kind }) => kinds.get(cell.name) !== kind,
    );
    for (const { cell } of gone) this.#standing.delete(cell.name);
    return {
      gone,
      come: scene.cells.filter(({ name }) => kinds.get(name) && !this.#standing.has(name)),
    };
  }

  /** @param {Cell} cell @param {Scene} scene */
  #put(cell, scene) {
    const element = svg(
      "g",
      { "data-on": cell.name },
      svg("g", {}, drawContents(cell, scene, this.#layout)),
    );
    element.style.transform = translation(this.#layout.box(cell.name));
    this.element.append(element);
    const standing = { cell, kind: kindOf(cell, scene), element };
    this.#standing.set(cell.name, standing);
    return standing;
  }

  /** @param {SVGGElement} element @param {string[]} stops */
  #slide(element, stops) {
    const frames = stops.map((name) => ({
      transform: translation(this.#layout.box(name)),
      easing: "ease-out",
    }));
    if (stops.length > 1) element.animate(frames, SLIDE + HOP * (stops.length - 2));
  }

  /** @param {SVGGElement} element @param {Cell} cell */
  #enter(element, cell) {
    const inner = element.children[0];
    if (cell.ground !== "hole") {
      inner.animate(
        { transform: ["scale(0.6)", "none"], opacity: [0.4, 1] },
        { duration: 140, easing: "ease-out" },
      );
      return;
    }
    const { y } = this.#layout.box(cell.name);
    const frames = [
      { transform: `translateY(${20 - y}px)`, easing: "cubic-bezier(.4, 0, .9, .6)" },
      { transform: "none", offset: 0.72, easing: "ease-out" },
      { transform: "translateY(-14px)", offset: 0.86, easing: "ease-in" },
      { transform: "none" },
    ];
    inner.animate(frames, 140 + 14 * Math.sqrt(y));
  }

  /** @param {string} name */
  #explode(name) {
    const flames = burst(this.#layout.box(name), 85, { class: "flames" });
    this.element.append(flames);
    const frames = { transform: ["scale(0.2)", "none", "scale(1.15)"], opacity: [1, 1, 0] };
    flames.animate(frames, { duration: EXPLOSION, easing: "ease-out" }).onfinish = () =>
      flames.remove();
  }

  /** @param {Scene} scene @param {Gesture} gesture */
  async #sow(scene, { target = "", route = [] }) {
    const recount = (
      /** @type {string} */ name,
      /** @type {(count: number) => number} */ change,
    ) => {
      const { cell, element } = /** @type {Standing} */ (this.#standing.get(name));
      element.remove();
      return this.#put({ ...cell, count: change(cell.count ?? 0) }, scene).element;
    };
    const duration = Math.min(SOWING, LONGEST_SOWING / route.length);
    const hand = svg("circle", { class: "disc", r: 14, fill: "#f3ead7" });
    recount(target, () => 0);
    for (const [n, name] of route.entries()) {
      const ends = [route[n - 1] ?? target, name].map((each) =>
        translation(this.#layout.box(each)),
      );
      this.element.append(hand);
      hand.animate({ transform: ends }, { duration, easing: "ease-in-out", fill: "forwards" });
      await pause(duration);
      recount(name, (count) => count + 1).children[0].animate(
        { transform: ["scale(1.18)", "none"] },
        SOWING,
      );
      this.#sound("stone");
    }
    hand.remove();
    await pause(SOWING);
    this.set(scene);
  }
}

/** Two cells whose kinds are equal look the same. @param {Cell} cell @param {Scene} scene */
function kindOf(cell, { pieces }) {
  const [{ count, joined, stock }, piece] = [cell, pieceOn(cell)];
  if (count !== undefined) return `${count}`;
  return piece === undefined ? "" : JSON.stringify([pieces[piece], joined, stock]);
}

/** @param {SVGGElement} former @param {SVGGElement} element */
function flip(former, element) {
  const [whole, edge] = ["none", "scale(0, 1.12)"];
  const turning = former.children[0].animate({ transform: [whole, edge, edge] }, FLIP);
  turning.onfinish = () => former.remove();
  element.children[0].animate({ transform: [edge, edge, whole] }, FLIP);
}

/** @param {{x: number, y: number}} place */
function translation({ x, y }) {
  return `translate(${x}px, ${y}px)`;
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
