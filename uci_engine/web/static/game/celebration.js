// Confetti, for a win.

import { h } from "../../../drawing/dom.js";

const COLOURS = ["#f0524f", "#ffd54a", "#5cb3ff", "#6fd08c", "#ffa657", "#c6a6ea"];
const PIECES = 90;
const MILLISECONDS = 2200;

/** @param {HTMLElement} board */
export function celebrate(board) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const sky = h("div", { class: "confetti" });
  const [width, height] = [board.clientWidth, board.clientHeight];
  const falls = Array.from({ length: PIECES }, (_, n) => {
    const piece = sky.appendChild(h("i"));
    piece.style.background = COLOURS[n % COLOURS.length];
    const [x, peak, turns] = [
      (Math.random() - 0.5) * width,
      (0.5 + Math.random() / 2) * height,
      2 + 4 * Math.random(),
    ];
    const at = (/** @type {number} */ share, /** @type {number} */ rise) =>
      `translate(${share * x}px, ${-rise}px) rotate3d(1, ${n % 3}, 1, ${share * turns}turn)`;
    const frames = [
      { transform: at(0, 0), easing: "cubic-bezier(.1, .7, .4, 1)" },
      { transform: at(0.7, peak), offset: 0.3, easing: "ease-in" },
      { transform: at(1, -20) },
    ];
    return piece.animate(frames, {
      duration: MILLISECONDS * (1 + Math.random() / 2),
      delay: 3 * n,
      fill: "both",
    }).finished;
  });
  board.append(sky);
  Promise.allSettled(falls).then(() => sky.remove());
}
