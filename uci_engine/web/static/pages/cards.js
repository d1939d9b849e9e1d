// A game as a card with its picture.

import { picture } from "../board/picture.js";
import { h } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {string | (() => unknown)} action An address, or what to do.
 * @param {{scene: Scene, title: string, text: string}} face
 * @param {Child[]} extras
 */
export function card(action, { scene, title, text }, ...extras) {
  const content = [
    h("span", { class: "art" }, picture(scene)),
    h("b", {}, title),
    h("small", {}, text),
  ];
  const main =
    typeof action === "string"
      ? h("a", { href: action }, content)
      : h("button", { type: "button", click: action }, content);
  return h(
    "li",
    { class: "card" },
    main,
    extras.length > 0 && h("div", { class: "extras" }, extras),
  );
}
