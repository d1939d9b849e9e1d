// Choosing a game to analyse.

import { h } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { ask, catalogue } from "../server.js";
import { button } from "../widgets.js";
import { card } from "./cards.js";

/** @returns {Promise<Page>} */
export async function open() {
  const cards = (await catalogue()).map(({ name, scene, title }) =>
    card(
      async () => go(`/game/${(await ask("POST", "games", { game: name, analysis: true })).id}`),
      { scene, title, text: "From the start" },
      button("Set up a position", `/editor/${name}`, {
        class: "quiet",
        "aria-label": `Set up a position in ${title}`,
      }),
    ),
  );
  const heading = h(
    "header",
    {},
    h("h1", {}, "Analysis board"),
    h("p", {}, "Move for both sides, with the engine’s best lines beside you."),
  );
  return {
    title: "Analysis",
    element: h("div", { class: "page" }, heading, h("ul", { class: "cards" }, cards)),
  };
}
