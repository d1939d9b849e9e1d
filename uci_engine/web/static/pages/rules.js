// How to play one game.

import { cube } from "../../../drawing/cube.js";
import { h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";
import { gameOf } from "../server.js";
import { button } from "../widgets.js";
import { start } from "./home.js";
import { specIn } from "./parameters.js";

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  const game = await gameOf(specIn(url));
  const title = `How to play ${game.title}`;
  const art = picture(game.scene, { last: game.last, label: `A game of ${game.title}` });
  const sheet = h(
    "div",
    { class: "stack sheet" },
    h("h1", {}, title),
    h(
      "ul",
      { class: "rules" },
      game.rules.map((rule) => h("li", {}, rule)),
    ),
    cube(game.scene, game.last),
    game.solvability &&
      h(
        "details",
        {},
        h("summary", {}, "Can it be played perfectly?"),
        h("p", {}, game.solvability),
      ),
    h(
      "div",
      { class: "row" },
      button("Start a game", () => start(game), { icon: "play", class: "primary" }),
      button("Options", `/new/${game.spec}`),
    ),
  );
  return {
    title,
    element: h("div", { class: "page pair" }, h("div", { class: "preview" }, art), sheet),
  };
}
