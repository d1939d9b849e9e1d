// Pieces, each drawn round the origin in a square of 100.

import { svg } from "./dom.js";
import { bowl, circle, rectangle, text } from "./grounds.js";
import { isPocket } from "./layout.js";

/** @import { Box, Layout } from "./layout.js" */

const CENTRE = { x: 0, y: 0 };
/** Glyphs that few fonts draw well. @type {Record<string, string>} */
const EMBLEMS = {
  "♛": "M-19 13-24-12-10-2 0-20 10-2 24-12 19 13ZM-19 17h38v5h-38Z",
  "◉": "M-12 0a12 12 0 1 0 24 0 12 12 0 1 0-24 0",
};
const STONES = ["#f3ead7", "#6ec6e8", "#f2b544", "#e5736b", "#8fd19e", "#c6a6ea"];
const MOST_STONES = 48;
const GOLDEN_ANGLE = 2.39996;

/** A piece by itself, for a button or a name. @param {Piece} piece @param {Pair<string>} colours */
export function pieceIcon(piece, colours) {
  const props = { class: "piece-icon", viewBox: "-50 -50 100 100", "aria-hidden": "true" };
  return svg("svg", props, drawPiece(piece, colours, ""));
}

/** What is on a cell, round its centre. @param {Cell} cell @param {Scene} scene @param {Layout} layout */
export function drawContents(cell, scene, layout) {
  const box = layout.box(cell.name);
  if (cell.count !== undefined) return drawStones(cell.count, box, layout);
  const piece = scene.pieces[cell.piece ?? -1];
  if (cell.ground === "edge") {
    const look =
      piece.owner === null ? { class: "line" } : { fill: colourOf(piece, scene.colours) };
    return rectangle({ ...CENTRE, w: box.w + 9, h: box.h + 9 }, { ...look, rx: 4 });
  }
  const other = cell.joined ? layout.box(cell.joined) : undefined;
  const drawn = other
    ? drawHalf(colourOf(piece, scene.colours), Math.atan2(other.y - box.y, other.x - box.x))
    : drawPiece(piece, scene.colours, cell.ground);
  const size = piece.shape === "stick" ? box.h * 0.9 : Math.min(box.w, box.h);
  return svg("g", { transform: `scale(${size / 100})` }, drawn);
}

/** Faintly, what each pocket is for. @param {Scene} scene @param {Layout} layout */
export function drawPocketSigns(scene, layout) {
  return scene.cells.filter(isPocket).map((cell) => {
    const { x, y } = layout.box(cell.name);
    const props = { class: "vacant", transform: `translate(${x} ${y})` };
    return svg("g", props, drawContents(cell, scene, layout));
  });
}

/** @param {Piece} piece @param {Pair<string>} colours */
function colourOf({ owner }, colours) {
  return owner === null ? "#8d8577" : colours[owner];
}

/** @param {Piece} piece @param {Pair<string>} colours @param {string} ground */
function drawPiece(piece, colours, ground) {
  if (piece.picture)
    return [svg("image", { href: piece.picture, x: -50, y: -50, width: 100, height: 100 })];
  const fill = colourOf(piece, colours);
  switch (piece.shape) {
    case "cross":
      return [svg("path", { class: "stroke", stroke: fill, d: "M-24-24 24 24M24-24-24 24" })];
    case "ring":
      return [circle(CENTRE, 26, { class: "stroke", stroke: fill })];
    case "stick":
      return [
        svg("rect", { x: -3, y: -34, width: 10, height: 82, rx: 2, class: "shadow" }),
        svg("rect", { x: -5, y: -36, width: 10, height: 82, rx: 2, fill: "#f0d49c" }),
        svg("ellipse", { cy: -35, rx: 8.5, ry: 12, fill: "#dd4535" }),
        svg("ellipse", { cy: -35, rx: 8.5, ry: 12, fill: "url(#sheen)" }),
      ];
    case "slab":
      return [
        rectangle({ ...CENTRE, w: 100, h: 100 }, { fill, rx: 10 }, 9),
        text(CENTRE, piece.glyph, 42, { class: "initial" }),
      ];
    case "glyph":
      return [text(CENTRE, piece.glyph, 80, { class: "glyph", fill, stroke: inkOn(fill) })];
    default:
      return drawDisc(piece, fill, ground);
  }
}

/** @param {Piece} piece @param {string} fill @param {string} ground */
function drawDisc(piece, fill, ground) {
  const isDraught = ground === "light" || ground === "dark";
  const r = ground === "point" ? 46 : isDraught ? 38 : 42;
  const ink = inkOn(fill);
  const emblem = EMBLEMS[piece.glyph];
  const parts = [
    circle({ x: 1, y: 4 }, r, { class: "shadow" }),
    circle(CENTRE, r, { class: "disc", fill }),
    circle(CENTRE, r, { fill: "url(#sheen)" }),
  ];
  const isCrowned = piece.shape === "crowned_disc";
  const grooves = isDraught && !isCrowned ? [28, 18] : ground === "hole" ? [29] : [];
  return [
    ...parts,
    ...grooves.map((radius) => circle(CENTRE, radius, { class: "groove", stroke: ink })),
    isCrowned &&
      (emblem
        ? svg("path", { class: isDraught ? "crown" : "emblem", d: emblem })
        : text(CENTRE, piece.glyph, 48, { fill: ink })),
  ];
}

/** Half of a domino, open towards the other half. @param {string} fill @param {number} angle */
function drawHalf(fill, angle) {
  const outline = "M50.5-42H-30a12 12 0 0 0-12 12V30a12 12 0 0 0 12 12H50.5Z";
  return svg(
    "g",
    { transform: `rotate(${(angle * 180) / Math.PI})` },
    svg("path", { d: outline, fill }),
    svg("path", { class: "groove", stroke: "#000", d: "M49-28V28" }),
    [-16, 16].map((at) => circle({ x: at + 2, y: at }, 7.5, { class: "pip" })),
  );
}

/** They lie in a sunflower's spiral, so that one more seldom moves the rest. @param {number} count @param {Box} box @param {Layout} layout */
function drawStones(count, box, layout) {
  const hollow = bowl(box, layout);
  const room = layout.isPlain ? 0 : 26;
  const [across, down] = [hollow.w / 2 - 17, (hollow.h - room) / 2 - 18];
  const shown = Math.min(count, MOST_STONES);
  const full = Math.max(shown, (across * down) / 150);
  const y = hollow.y - box.y;
  const stones = Array.from({ length: shown }, (_, n) => {
    const [reach, angle] = [Math.sqrt((n + 0.5) / full), n * GOLDEN_ANGLE + box.x];
    const at = {
      x: across * reach * Math.cos(angle),
      y: y - room / 2 + 3 + down * reach * Math.sin(angle),
    };
    const fill = STONES[(n + Math.round(box.x / 100)) % STONES.length];
    return [circle(at, 13, { class: "disc", fill }), circle(at, 13, { fill: "url(#sheen)" })];
  });
  const number =
    room > 0 &&
    count > 0 &&
    text({ x: 0, y: y + hollow.h / 2 - 19 }, count, 29, { class: "count" });
  return svg("g", {}, stones.flat(), number);
}

/** Black or white, whichever shows on a colour. @param {string} colour As #rrggbb. */
function inkOn(colour) {
  return Number.parseInt(colour.slice(3, 5), 16) < 70 ? "#fff" : "#000";
}
