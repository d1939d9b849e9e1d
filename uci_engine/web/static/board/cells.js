// The layer of a board that fingers, keys and screen readers meet: a named button for each cell.

import { counted, fill, svg } from "../../../drawing/dom.js";
import { nameFor } from "../../../drawing/grounds.js";
import { isPocket } from "../../../drawing/layout.js";
import { touchArea } from "../../../drawing/marks.js";

/** @import { Layout } from "../../../drawing/layout.js" */

/** @type {Record<string, Pair<number>>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** An arrow key prefers a cell straight ahead to one this many times nearer but off to the side. */
const SIDEWAYS_COST = 2.5;
/** A dot is small, so a touch within this share of the way to its neighbour is meant for it. */
const DOT_REACH = 0.45;

export class Cells {
  element = svg("g", { class: "cells" });
  /** @type {Map<string, SVGElement>} */
  #buttons = new Map();
  #layout;
  #cursor;

  /** @param {Scene} scene @param {Layout} layout @param {boolean} isEditor */
  constructor(scene, layout, isEditor) {
    this.#layout = layout;
    // Later ones lie on top. In play a box's whole area goes to its four lines.
    const order = ["edge", "dot"];
    for (const cell of scene.cells.toSorted(
      (a, b) => order.indexOf(a.ground) - order.indexOf(b.ground),
    )) {
      this.#buttons.set(cell.name, touchArea(cell, layout.box(cell.name)));
    }
    for (const cell of isEditor && layout.look === "dot" ? scene.cells : []) {
      if (cell.ground !== "bare") continue;
      this.#buttons.delete(cell.name);
      this.#buttons.set(cell.name, touchArea(cell, { ...layout.box(cell.name), w: 50, h: 50 }));
    }
    for (const [name, area] of this.#buttons) {
      area.dataset.cell = name;
      area.setAttribute("role", "button");
      area.setAttribute("tabindex", "-1");
    }
    fill(this.element, [...this.#buttons.values()]);
    this.#cursor = scene.cells[0].name;
    this.#rest(this.#cursor);
  }

  /** @param {Scene} scene @param {Pair<string>} roles @param {number | null} own @param {(name: string) => string} remark */
  describe(scene, roles, own, remark) {
    for (const cell of scene.cells) {
      const piece = scene.pieces[cell.piece ?? -1];
      const owner = roles[piece?.owner ?? -1];
      const held = piece
        ? `${owner ?? ""} ${piece.name}`.trim()
        : cell.ground === "dot"
          ? "dot"
          : "empty";
      const name =
        cell.count !== undefined && cell.label
          ? `${cell.home === own ? "Your" : (roles[cell.home ?? -1] ?? "")} pit ${cell.label}`
          : nameFor(cell, own);
      const parts = [
        ...(isPocket(cell)
          ? [
              `${piece.owner === own ? "Your" : `${owner}’s`} pocket`,
              counted(cell.stock ?? 0, piece.name),
            ]
          : [name, cell.count === undefined ? held : counted(cell.count, "stone")]),
        scene.goals.includes(cell.name) && "goal",
        remark(cell.name),
      ];
      const [area, label] = [this.#buttons.get(cell.name), parts.filter(Boolean).join(", ")];
      if (area && area.getAttribute("aria-label") !== label) area.setAttribute("aria-label", label);
    }
  }

  /** @param {PointerEvent} event */
  under({ clientX, clientY }) {
    const found = document
      .elementsFromPoint(clientX, clientY)
      .find((each) => each.parentNode === this.element);
    return /** @type {SVGElement | undefined} */ (found)?.dataset.cell;
  }

  /** Which of the dots the pointer is near, coming from another. @param {PointerEvent} event @param {string} from @param {Iterable<string>} dots */
  dotNear({ clientX, clientY }, from, dots) {
    const centre = (/** @type {string} */ name) => {
      const {
        x = 0,
        y = 0,
        width = 0,
        height = 0,
      } = this.#buttons.get(name)?.getBoundingClientRect() ?? {};
      return [x + width / 2, y + height / 2];
    };
    const [fromX, fromY] = centre(from);
    return [...dots].find((name) => {
      const [x, y] = centre(name);
      return Math.hypot(clientX - x, clientY - y) < DOT_REACH * Math.hypot(fromX - x, fromY - y);
    });
  }

  /** @param {string} key @returns {boolean} Whether it is an arrow. */
  step(key) {
    if (!(key in DIRECTIONS)) return false;
    const [across, down] = DIRECTIONS[key];
    const here = this.#layout.box(this.#cursor);
    const costs = [...this.#layout.boxes].flatMap(([name, box]) => {
      const [x, y] = [box.x - here.x, box.y - here.y];
      const forward = x * across + y * down;
      return forward > 1
        ? { name, cost: forward + SIDEWAYS_COST * Math.abs(x * down + y * across) }
        : [];
    });
    const [nearest] = costs.sort((a, b) => a.cost - b.cost);
    if (nearest) this.#rest(nearest.name);
    this.focus();
    return true;
  }

  focus() {
    this.#buttons.get(this.#cursor)?.focus();
  }

  /** Only this cell is a stop for the Tab key. @param {string} name */
  #rest(name) {
    this.#buttons.get(this.#cursor)?.setAttribute("tabindex", "-1");
    this.#buttons.get(name)?.setAttribute("tabindex", "0");
    this.#cursor = name;
  }
}
