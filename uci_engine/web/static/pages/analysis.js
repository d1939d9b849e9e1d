// Choosing a game to analyse.

import { h } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { ask, catalogue } from "../server.js";
import { button } from "../widgets.js";
import { card, listing } from "./cards.js";

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  const { listed, heading: family, back, linkFrom } = listing(await catalogue(), url);
  const cards = listed.map((game) => {
    const { name, scene, title } = game;
    return card(
      async () => go(`/game/${(await ask("POST", "games", { game: name, analysis: true })).id}`),
      { scene, title, text: "From the start" },
      button("Set up", `/editor/${name}`, {
        class: "quiet",
        "aria-label": `Set up a position in ${title}`,
      }),
      linkFrom(game),
    );
  });
  const heading = h(
    "header",
    {},
    h("h1", {}, family ? `Analysis board: ${family}` : "Analysis board"),
    h("p", {}, "Move for both sides, with the engine’s best lines beside you."),
  );
  return {
    title: "Analysis",
    element: h("div", { class: "page" }, heading, h("ul", { class: "cards" }, cards), back),
  };
}
