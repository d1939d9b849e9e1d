// The empty board.

import { svg } from "./dom.js";
import { span } from "./layout.js";

/** @import { Box, Layout } from "./layout.js" */
/** @import { Props } from "./dom.js" */

export const HOLE_RADIUS = 41;
const FLAMES = 9;

// Every drawing in a document refers to the same gradients.
document.body.append(
  svg(
    "svg",
    { class: "unseen", "aria-hidden": "true" },
    svg(
      "radialGradient",
      { id: "sheen", cx: 0.35, cy: 0.28, r: 0.8 },
      stops([0, "#ffffff57"], [0.5, "#ffffff05"], [1, "#00000033"]),
    ),
    svg("radialGradient", { id: "danger" }, stops([0.25, "#f0220f"], [1, "#f0220f00"])),
    svg(
      "radialGradient",
      { id: "bowl", cy: 0.6, r: 0.65 },
      stops([0.4, "#7a4a26"], [1, "#4a2a12"]),
    ),
    svg("linearGradient", { id: "wood", x2: 1, y2: 1 }, stops([0, "#ecc88a"], [1, "#d7a860"])),
  ),
);

/** @param {[number, string][]} colours */
function stops(...colours) {
  return colours.map(([offset, colour]) => svg("stop", { offset, "stop-color": colour }));
}

/** @param {Box} box @param {Props} props @param {number} inset */
export function rectangle({ x, y, w, h }, props = {}, inset = 0) {
  const size = { width: w - 2 * inset, height: h - 2 * inset };
  return svg("rect", { x: x - w / 2 + inset, y: y - h / 2 + inset, ...size, ...props });
}

/** @param {{x: number, y: number}} at @param {number} r @param {Props} props */
export function circle({ x, y }, r, props = {}) {
  return svg("circle", { cx: x, cy: y, r, ...props });
}

/** With a corner at the top. @param {Box} box @param {Props} props */
export function hexagon({ x, y, w }, props = {}) {
  const [across, down] = [w / 2, w / Math.sqrt(12)];
  const corners = [
    [0, -2],
    [1, -1],
    [1, 1],
    [0, 2],
    [-1, 1],
    [-1, -1],
  ];
  const points = corners.map(([dx, dy]) => `${x + dx * across},${y + dy * down}`).join(" ");
  return svg("polygon", { points, ...props });
}

/** @param {{x: number, y: number}} at @param {string | number} words @param {number} size @param {Props} props */
export function text({ x, y }, words, size, props = {}) {
  return svg("text", { x, y, dy: "0.35em", "font-size": size, ...props }, words);
}

/** The hollow of a pit, which leaves room for its label on the side of the board's edge. @param {Box} box @param {Layout} layout */
export function bowl(box, layout) {
  const outward = Math.sign(box.y - layout.height / 2);
  if (layout.isPlain) return { ...box, w: box.w - 12, h: box.h - 16 };
  return { x: box.x, y: box.y - 12 * outward, w: box.w - 12, h: box.h - (outward ? 36 : 60) };
}

/** What lies under the pieces. @param {Scene} scene @param {Layout} layout */
export function drawGround(scene, layout) {
  const { width, height } = layout;
  const corners = scene.figure.map(([x, y]) => layout.point(x, y));
  const links = scene.links.map((ends) => {
    const [a, b] = ends.map((name) => layout.box(name));
    return `M${a.x} ${a.y}L${b.x} ${b.y}`;
  });
  return [
    svg("rect", { class: "surface", width, height }),
    corners.length > 0 &&
      svg("polygon", { class: "figure", points: corners.map(({ x, y }) => `${x},${y}`).join(" ") }),
    links.length > 0 && svg("path", { class: "links", d: links.join("") }),
    layout.look === "point" && svg("path", { class: "lines", d: gridLines(scene, layout) }),
    ...scene.cells.flatMap((cell) => drawCell(cell, layout)),
    ...scene.cells.flatMap((cell) => drawBorders(cell, scene, layout)),
    ...scene.goals.map((name) => drawGoal(layout.box(name))),
  ];
}

/** A gilded square with a flag in its corner. @param {Box} box */
function drawGoal(box) {
  const flag = `M${box.x + box.w / 2 - 25} ${box.y - box.h / 2 + 34}v-27l18 7-18 7`;
  return svg("g", { class: "goal" }, rectangle(box, {}, 2), svg("path", { d: flag }));
}

/** A star of flames. @param {{x: number, y: number}} at @param {number} r @param {Props} props */
export function burst({ x, y }, r, props) {
  const points = Array.from({ length: 2 * FLAMES }, (_, n) => {
    const [reach, angle] = [n % 2 ? 0.55 * r : r, (n * Math.PI) / FLAMES];
    return `${x + reach * Math.sin(angle)},${y + reach * Math.cos(angle)}`;
  });
  return svg("polygon", { points: points.join(" "), ...props });
}

/** Each lies across the way to the neighbour, halfway there. @param {Cell} cell @param {Scene} scene @param {Layout} layout */
function drawBorders(cell, scene, layout) {
  const own = scene.borders.filter((border) => border.cell === cell.name);
  return own.map(({ side, owner }) => {
    const { x, y } = layout.box(cell.name);
    const far = layout.point(cell.x + (span(cell) - 1) / 2 + side[0], cell.y + side[1]);
    const [dx, dy] = [(far.x - x) / 2, (far.y - y) / 2];
    const half = span(cell) > 1 ? Math.sqrt(1 / 3) : 1;
    const d = `M${x + dx + half * dy} ${y + dy - half * dx}l${-2 * half * dy} ${2 * half * dx}`;
    return svg("path", { class: "border", stroke: scene.colours[owner], d });
  });
}

/** What lies over them: the frame that counters fall behind. @param {Scene} scene @param {Layout} layout */
export function drawCover(scene, layout) {
  if (layout.look !== "hole") return [];
  const holes = scene.cells.map((cell) => layout.box(cell.name));
  const r = HOLE_RADIUS;
  const cuts = holes
    .map(({ x, y }) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`)
    .join("");
  return [
    svg("path", { class: "frame", d: `M0 0H${layout.width}V${layout.height}H0Z${cuts}` }),
    svg("path", { class: "rims", d: cuts }),
  ];
}

/** @param {Scene} scene @param {Layout} layout @param {number | null} own The side of whoever is looking. */
export function drawCaptions(scene, layout, own = null) {
  const captions = layout
    .captions(scene)
    .map((it) => text(it, it.text, it.size, { class: `caption ${it.kind}` }));
  return layout.isPlain
    ? captions
    : [...captions, ...scene.cells.flatMap((cell) => drawLabel(cell, layout, own))];
}

/** @param {Cell} cell @param {Layout} layout @returns {SVGElement[]} */
function drawCell(cell, layout) {
  const box = layout.box(cell.name);
  const outline = cell.ground === "hexagon" ? hexagon : rectangle;
  const camp = cell.home === undefined ? [] : [outline(box, { class: `camp of-${cell.home}` })];
  const kind = { class: cell.ground };
  switch (cell.ground) {
    case "light":
    case "dark":
    case "felt":
      return [rectangle(box, kind), ...camp];
    case "tile":
      return [rectangle(box, { ...kind, rx: 9 }, 3), ...camp];
    case "pocket":
      return [rectangle(box, { ...kind, rx: 12 }, 4)];
    case "hexagon":
      return [hexagon(box, kind), ...camp];
    case "pit":
      return [rectangle(bowl(box, layout), { ...kind, rx: 44 })];
    case "node":
      return [circle(box, 0.26 * box.w, kind), ...camp];
    case "edge":
      return [rectangle({ ...box, w: box.w || 3, h: box.h || 3 }, kind)];
    default:
      return camp;
  }
}

/** The dots stand over the lines that join them. @param {Scene} scene @param {Layout} layout */
export function drawDots(scene, layout) {
  const dots = scene.cells.filter((cell) => cell.ground === "dot");
  return dots.map((cell) => circle(layout.box(cell.name), 8.5, { class: "dot" }));
}

/** "South's store" is "Your store" to South. @param {Cell} cell @param {number | null} own */
export function nameFor({ name, home }, own) {
  return home === own ? name.replace(/^\w+'s /, "Your ") : name;
}

/** @param {Cell} cell @param {Layout} layout @param {number | null} own */
function drawLabel(cell, layout, own) {
  const { x, y, w, h } = layout.box(cell.name);
  const kind = { class: "caption label" };
  if (cell.ground === "pit") {
    const outward = Math.sign(y - layout.height / 2);
    if (cell.label)
      return [text({ x, y: y + (outward || 1) * (h / 2 - 10) }, cell.label, 25, kind)];
    const [first, ...rest] = nameFor(cell, own).split(" ");
    return [
      text({ x, y: y - h / 2 + 10 }, first, 23, kind),
      text({ x, y: y + h / 2 - 10 }, rest.join(" "), 23, kind),
    ];
  }
  if (!cell.label) return [];
  if (cell.ground !== "node")
    return [text({ x: x - w / 2 + 13, y: y - h / 2 + 12 }, cell.label, 18, kind)];
  const at = { x: x + 0.42 * w, y: y - 0.42 * h };
  return [circle(at, 0.15 * w, { class: "tag" }), text(at, cell.label, 0.21 * w, kind)];
}

/** @param {Scene} scene @param {Layout} layout */
function gridLines({ cells }, layout) {
  const places = new Map(cells.map((cell) => [`${cell.x} ${cell.y}`, layout.box(cell.name)]));
  const strokes = cells.flatMap(({ name, x, y }) => {
    const from = layout.box(name);
    return [places.get(`${x + 1} ${y}`), places.get(`${x} ${y + 1}`)].map((to) =>
      to ? `M${from.x} ${from.y}L${to.x} ${to.y}` : "",
    );
  });
  return strokes.join("");
}
