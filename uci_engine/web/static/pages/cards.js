// A game as a card with its picture.

import { h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";
import { button } from "../widgets.js";

/** @import { Child } from "../../../drawing/dom.js" */

/**
 * Variants stand apart, behind a link on their game's card.
 * @param {Game[]} games @param {URL} url
 */
export function listing(games, { pathname, searchParams }) {
  const headOf = (/** @type {string | null} */ family) => games.find(({ name }) => name === family);
  const head = headOf(searchParams.get("family"));
  return {
    listed: games.filter(({ family }) => headOf(family) === head),
    heading: head && `${head.title} variants`,
    back: head && button("All games", pathname, { icon: "back", class: "quiet" }),
    /** @param {Game} game */
    linkFrom: ({ name, title }) =>
      games.some(({ family }) => family === name) &&
      button("Variants", `${pathname}?family=${name}`, {
        class: "quiet family",
        "aria-label": `Variants of ${title}`,
      }),
  };
}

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
