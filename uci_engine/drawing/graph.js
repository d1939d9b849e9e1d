// Player 1's expected score through a game.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, INSET] = [360, 84, 4];
export const ERRORS = ["inaccuracy", "mistake", "blunder"];
/** The grades that are marked and counted. */
export const NOTABLE = ["great", ...ERRORS];

/**
 * @param {number[]} shares At the start and after each move.
 * @param {string[]} grades Of each move.
 * @param {number} here The plies that have been played on the board.
 * @param {string} role Player 1's.
 */
export function graph(shares, grades, here, role) {
  const x = (/** @type {number} */ ply) => INSET + ((WIDTH - 2 * INSET) * ply) / grades.length;
  const y = (/** @type {number} */ ply) => INSET + (HEIGHT - 2 * INSET) * (1 - shares[ply]);
  const curve = shares.map((_, ply) => `L${x(ply)} ${y(ply)}`).join("");
  const label = `${role}’s chances after each move`;
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("rect", { width: WIDTH, height: HEIGHT, class: "second" }),
    svg("path", { class: "first", d: `M0 ${HEIGHT}V${y(0)}${curve}H${WIDTH}V${HEIGHT}Z` }),
    svg("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    svg("path", { class: "here", d: `M${x(here)} 0V${HEIGHT}` }),
    svg("text", { x: 6, y: HEIGHT - 6, class: "role" }, role),
    grades.map(
      (grade, n) =>
        NOTABLE.includes(grade) &&
        svg("circle", { cx: x(n + 1), cy: y(n + 1), r: 4, class: grade }),
    ),
  );
}

/** @param {PointerEvent} event Heard by an element as wide as the graph. @param {number} plies */
export function plyAt({ clientX, currentTarget }, plies) {
  const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  const share = (((clientX - left) * WIDTH) / width - INSET) / (WIDTH - 2 * INSET);
  return Math.round(Math.max(0, Math.min(1, share)) * plies);
}
