// A board of several layers, drawn as the cube that they make.

import { svg } from "./dom.js";
import { text } from "./grounds.js";
import { Layout } from "./layout.js";
import { drawContents } from "./pieces.js";

// One layer is a parallelogram, seen from above and from the left.
const [ACROSS, SLANT, DEPTH, PITCH, MARGIN] = [440, 220, 150, 175, 60];

/** Null for a flat board. @param {Scene} scene @param {Gesture | null} last */
export function cube(scene, last = null) {
  const layout = new Layout(scene, false, true);
  const { panels } = layout;
  if (panels.length < 2) return null;
  /** @param {number} layer @param {number} u From 0 to 1, rightwards. @param {number} v The same, towards the eye. */
  const at = (layer, u, v) => ({
    x: MARGIN + u * ACROSS + (1 - v) * SLANT,
    y: MARGIN / 2 + layer * PITCH + v * DEPTH,
  });
  const spots = scene.cells.map((cell) => {
    const { x, y, w, h } = layout.box(cell.name);
    const layer = panels.findIndex(
      (it) => Math.abs(x - it.x) < it.w / 2 && Math.abs(y - it.y) < it.h / 2,
    );
    const panel = panels[layer];
    /** @param {number} right @param {number} down */
    const corner = (right, down) =>
      at(
        layer,
        (x + right * w - panel.x) / panel.w + 0.5,
        (y + down * h - panel.y) / panel.h + 0.5,
      );
    const outline = [corner(-0.5, -0.5), corner(0.5, -0.5), corner(0.5, 0.5), corner(-0.5, 0.5)];
    return { cell, centre: corner(0, 0), outline };
  });
  const lowest = panels.length - 1;
  const posts = [0, 1].flatMap((u) => [0, 1].map((v) => [at(0, u, v), at(lowest, u, v)]));
  const won = spots.filter(({ cell }) => scene.winning.includes(cell.name));
  const [width, height] = [2 * MARGIN + ACROSS + SLANT, MARGIN + lowest * PITCH + DEPTH];
  const label = "The layers, stacked into a cube";
  return svg(
    "svg",
    {
      class: "drawing cube on-tile",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": label,
    },
    svg("rect", { class: "surface", width, height }),
    posts.map((ends) => svg("polyline", { class: "post", points: listed(ends) })),
    spots.map(({ cell, outline }) => {
      const kind = won.some((it) => it.cell === cell)
        ? "won"
        : cell.name === last?.target
          ? "newest"
          : "";
      return svg("polygon", { class: `facet ${kind}`, points: listed(outline) });
    }),
    panels.map((_, n) =>
      text({ x: MARGIN / 2, y: at(n, 0, 0.8).y }, n + 1, 44, { class: "caption" }),
    ),
    spots.map(
      ({ cell, centre: { x, y } }) =>
        cell.piece !== undefined &&
        svg(
          "g",
          { transform: `translate(${x} ${y}) scale(0.85 0.55)` },
          drawContents(cell, scene, layout),
        ),
    ),
  );
}

/** @param {{x: number, y: number}[]} points */
function listed(points) {
  return points.map(({ x, y }) => `${x},${y}`).join(" ");
}
