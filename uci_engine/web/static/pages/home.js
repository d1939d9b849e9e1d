// The games: those in progress, and then one of each kind to start with a tap.

import { h } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { ADAPTIVE, HUMAN, keyOf, levels, seatOf, titleOf } from "../seats.js";
import { ask, catalogue, changeSettings, session } from "../server.js";
import { button, select } from "../widgets.js";
import { card, listing } from "./cards.js";

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  const wanted = url.searchParams.get("game");
  if (wanted) {
    const { id } = await ask("POST", "games", { game: wanted, resume: true });
    go(`/game/${id}`, { replace: true });
    return { title: "", element: h("div") };
  }
  /** @type {[Game[], Game[], {entry: Entry, scene: Scene}[]]} */
  const [usual, variants, unfinished] = await Promise.all([
    catalogue(),
    ask("GET", "variants"),
    ask("GET", "in-progress"),
  ]);
  const games = usual.map((game) => variants.find(({ name }) => name === game.name) ?? game);
  const resumable = unfinished.map(({ entry, scene }) =>
    card(`/game/${entry.id}`, { scene, title: entry.title, text: entry.pairing }),
  );
  const { listed, heading, back, linkFrom } = listing(games, url);
  const starters = listed.map((game) =>
    card(
      () => start(game),
      { scene: game.scene, title: game.title, text: game.tagline },
      button("Options", `/new/${game.name}`, {
        class: "quiet",
        "aria-label": `Options for ${game.title}`,
      }),
      button("Rules", `/rules/${game.spec}`, {
        class: "quiet",
        "aria-label": `Rules of ${game.title}`,
      }),
      linkFrom(game),
    ),
  );
  const element = h(
    "div",
    { class: "page" },
    !heading &&
      resumable.length > 0 && [
        h("h2", {}, "Carry on playing"),
        h("ul", { class: "cards shelf" }, resumable),
      ],
    h(
      "header",
      {},
      h("h1", {}, heading ?? "Pick a game"),
      h("label", { class: "against" }, "Against", opponents()),
    ),
    h("ul", { class: "cards" }, starters),
    back,
  );
  return { title: heading ?? "", element };
}

/** Against the opponent who was last chosen. @param {Game} game */
export async function start(game) {
  const seats = session.settings.mode === "two" ? [HUMAN, HUMAN] : undefined;
  const { id } = await ask("POST", "games", { game: game.spec, seats });
  go(`/game/${id}`);
}

function opponents() {
  const { mode, opponent } = session.settings;
  const choices = [...levels(), ADAPTIVE];
  if (!choices.some(([key]) => key === keyOf(opponent)))
    choices.push([keyOf(opponent), titleOf(opponent)]);
  const element = select(
    [...choices, ["two", "A friend at this screen"]],
    mode === "two" ? mode : keyOf(opponent),
    {
      change: () =>
        changeSettings(
          element.value === "two"
            ? { mode: "two" }
            : { mode: "one", opponent: seatOf(element.value) },
        ),
    },
  );
  return element;
}
