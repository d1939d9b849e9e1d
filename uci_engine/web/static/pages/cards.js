// A game as a card with its picture.

import { h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";

/** @import { Child } from "../../../drawing/dom.js" */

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
