// What is drawn on a board to point things out. Each has a shape of its own as well as a colour.

import { svg } from "./dom.js";
import { bowl, burst, circle, HOLE_RADIUS, hexagon, rectangle, text } from "./grounds.js";

/** @import { Box, Layout } from "./layout.js" */
/** @typedef {{gesture: Gesture, kind: string}} Arrow */
/** @typedef {{cell: string, text: string, kind: string, isCentred?: boolean, lean?: {to: string, isHalfway?: boolean}}} Badge */

const SQUARE_GROUNDS = ["light", "dark", "felt", "tile"];
/** How far from the centre of a shared cell each of its badges stands. */
const LEANING = 34;

export class Marks {
  #cells;
  #layout;

  /** @param {Scene} scene @param {Layout} layout */
  constructor(scene, layout) {
    this.#cells = new Map(scene.cells.map((cell) => [cell.name, cell]));
    this.#layout = layout;
  }

  /** The whole of a cell, in whatever shape it has. @param {string} name @param {string} kind */
  shape(name, kind) {
    const box = this.#layout.box(name);
    const props = { class: kind };
    switch (this.#cells.get(name)?.ground) {
      case "pit":
        return rectangle(bowl(box, this.#layout), { class: `${kind} rim`, rx: 44 });
      case "hexagon":
        return hexagon(box, props);
      case "hole":
        return circle(box, HOLE_RADIUS, props);
      case "point":
      case "node":
        return circle(box, box.w / 2 + 4, props);
      case "dot":
        return circle(box, 20, props);
      case "edge":
        return rectangle({ ...box, w: box.w + 24, h: box.h + 24 }, { ...props, rx: 12 });
      case "tile":
      case "pocket":
      case "bare":
        return rectangle(box, { ...props, rx: 9 }, 3);
      default:
        return rectangle(box, props);
    }
  }

  /** Under the pieces. @param {Gesture | null} last @param {string[]} alerts */
  underlay(last, alerts) {
    const { origin, target, route = [], blast = [] } = last ?? {};
    const isTaken = !origin && this.#cells.get(target ?? "")?.ground === "bare";
    const ends = [origin, target, ...(isTaken ? route : [])].flatMap((name) => name ?? []);
    return [
      ...ends.map((name) => this.shape(name, "last")),
      ...(origin ? route.map((name) => circle(this.#layout.box(name), 12, { class: "last" })) : []),
      ...blast.map((name) => this.blasted(name)),
      ...alerts.flatMap((name) => [
        circle(this.#layout.box(name), 56, { fill: "url(#danger)" }),
        circle(this.#layout.box(name), 46, { class: "alert" }),
      ]),
    ];
  }

  /** Over the pieces. @param {Gesture | null} last @param {string[]} winning */
  overlay(last, winning) {
    const cell = this.#cells.get(last?.target ?? "");
    const isHidden = cell && ["hole", "point", "felt", "hexagon"].includes(cell.ground);
    return [
      isHidden && circle(this.#layout.box(cell.name), 8, { class: "latest" }),
      ...winning.map((name) => this.shape(name, "winning")),
      ...[...this.#cells.values()].flatMap((it) => (it.stock ? this.#stock(it) : [])),
    ];
  }

  /** @param {string} name */
  blasted(name) {
    return burst(this.#layout.box(name), 46, { class: "blasted" });
  }

  /** @param {Cell} pocket */
  #stock({ name, stock = 0 }) {
    const { x, y, w, h } = this.#layout.box(name);
    const at = { x: x + w / 2 - 18, y: y + h / 2 - 20 };
    return svg("g", { class: "stock" }, circle(at, 17), text(at, stock, 24));
  }

  /** @param {string} name */
  target(name) {
    const [cell, box] = [this.#cells.get(name), this.#layout.box(name)];
    if (cell?.ground === "pit") return this.shape(name, "target");
    if (cell?.piece !== undefined) return circle(box, 0.45 * box.w, { class: "target rim" });
    return circle(box, cell?.ground === "dot" ? 17 : 0.14 * box.w, { class: "target" });
  }

  /** A move that has no origin is ringed, and pointed down at. @param {Arrow} arrow */
  arrow({ gesture: { origin, target, route = [], either_way }, kind }) {
    if (!target) return null;
    const layout = this.#layout;
    const end = layout.box(target);
    const props = { class: `arrow ${kind}` };
    if (origin && !either_way) {
      return svg(
        "g",
        props,
        shaft(
          [origin, ...route, target].map((name) => layout.box(name)),
          16,
        ),
      );
    }
    const isTaken = this.#cells.get(target)?.ground === "bare";
    const rings = [target, origin ?? [], isTaken ? route : []]
      .flat()
      .map((name) => this.shape(name, "ringed"));
    const reach = Math.max(60, 3 * layout.letter);
    const tip = { x: end.x, y: end.y + 22 };
    const tail = { x: end.x, y: tip.y > reach - 10 ? tip.y - reach : tip.y + reach };
    return svg("g", props, rings, kind === "hint" && shaft([tail, tip], reach / 5));
  }

  /** An arrow or a circle that a person has drawn. A file may name cells that the board lacks. @param {Shape} shape */
  drawn({ colour, origin, target }) {
    const [from, to] = [origin, target].map((name) => this.#layout.boxes.get(name));
    if (!(from && to)) return null;
    const ring = () => circle(to, Math.max(22, 0.45 * Math.min(to.w, to.h)), { class: "circled" });
    return svg(
      "g",
      { class: `arrow drawn ${colour}` },
      from === to ? ring() : shaft([from, to], 14),
    );
  }

  /** @param {Badge} badge */
  badge({ cell, text: words, kind, isCentred, lean }) {
    const layout = this.#layout;
    const box = { ...layout.box(cell) };
    if (lean) {
      const { x, y } = layout.box(lean.to);
      const share = lean.isHalfway ? 0.5 : LEANING / Math.hypot(x - box.x, y - box.y);
      [box.x, box.y] = [box.x + share * (x - box.x), box.y + share * (y - box.y)];
    }
    const r = Math.min(isCentred && !lean ? 30 : 22, Math.max(15, 1.15 * layout.letter));
    const isSquare = SQUARE_GROUNDS.includes(this.#cells.get(cell)?.ground ?? "");
    const corner = (isSquare ? 0.42 : 0.33) * box.w;
    const at = isCentred
      ? box
      : { x: Math.min(box.x + corner, layout.width - r), y: Math.max(box.y - corner, r) };
    const size = (words.length > 2 ? 0.85 : 1.1) * r;
    return svg("g", { class: `badge ${kind}` }, circle(at, r), text(at, words, size));
  }
}

/** @param {{x: number, y: number}[]} stops @param {number} width */
function shaft(stops, width) {
  const [from, tip] = stops.slice(-2);
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const head = 2.5 * width;
  const neck = { x: tip.x - 0.9 * head * Math.cos(angle), y: tip.y - 0.9 * head * Math.sin(angle) };
  const points = [...stops.slice(0, -1), neck].map(({ x, y }) => `${x},${y}`).join(" ");
  const transform = `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`;
  return [
    svg("polyline", { points, "stroke-width": width }),
    svg("polygon", { points: `0,0 ${-head},${0.62 * head} ${-head},${-0.62 * head}`, transform }),
  ];
}

/** Where a finger counts as being on a cell. A line gets the diamond round it. @param {Cell} cell @param {Box} box */
export function touchArea(cell, box) {
  const { x, y } = box;
  if (cell.ground === "edge")
    return svg("polygon", {
      points: `${x - 50},${y} ${x},${y - 50} ${x + 50},${y} ${x},${y + 50}`,
    });
  if (cell.ground === "hexagon") return hexagon(box);
  if (cell.ground === "dot") return circle(box, 21);
  return cell.ground === "node" ? circle(box, 0.7 * box.w) : rectangle(box);
}
