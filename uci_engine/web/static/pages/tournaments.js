// Setting up a tournament, and the list of those that have been held.

import { fill, h } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { levels, listedEngines, seatOf } from "../seats.js";
import { ask, catalogue, Refusal, session } from "../server.js";
import { button, confirm, field, form, select, submit } from "../widgets.js";
import { STATES } from "./contest.js";
import { parameterFields } from "./parameters.js";

/** @type {Pair<string>[]} */
const CLOCKS = [
  ["1+0.02", "1 second"],
  ["10+0.1", "10 seconds"],
  ["60+0.5", "1 minute"],
  ["300+2", "5 minutes"],
];
const USUAL_ENTRANTS = ["level Bishop", "level Rook"];

/** @returns {Promise<Page>} */
export async function open() {
  /** @type {[Game[], ListedTournament[], ListedTournament[]]} */
  const [games, held, deleted] = await Promise.all([
    catalogue(),
    ask("GET", "tournaments"),
    ask("GET", "tournaments?deleted=true"),
  ]);
  const rows = held.map((entry) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: `/tournaments/${entry.id}` },
        about(entry),
        h("span", { class: "pill" }, STATES[entry.state]),
      ),
    ),
  );
  const element = h(
    "div",
    { class: "page narrow" },
    h(
      "header",
      {},
      h("h1", {}, "Tournaments"),
      h("p", {}, "Engines play each other, and go on when you close the page."),
    ),
    rows.length > 0 && h("ul", { class: "list" }, rows),
    planner(games),
    deleted.length > 0 && [
      h("h2", {}, "Deleted"),
      h("ul", { class: "list" }, deleted.map(deletedRow)),
    ],
  );
  return { title: "Tournaments", element };
}

/** @param {ListedTournament} entry */
function about({ title, names, date, games, total }) {
  return h(
    "span",
    { class: "about" },
    h("b", {}, names.join(" – ")),
    h("small", {}, `${title} · ${games} of ${total} games · ${date.replaceAll(".", "-")}`),
  );
}

/** @param {ListedTournament} entry */
function deletedRow(entry) {
  const act = async (/** @type {string} */ action) => {
    await ask("POST", `tournaments/${entry.id}/${action}`);
    go("/tournaments");
  };
  const erase = () =>
    confirm("Delete this tournament for good?", "Delete for good", () => act("erase"));
  return h(
    "li",
    {},
    h("a", {}, about(entry)),
    button("Bring back", () => act("restore"), { icon: "undo", class: "bare quiet" }),
    button("Delete for good", erase, { icon: "bin", class: "bare quiet" }),
  );
}

/** @param {Game[]} games */
function planner(games) {
  const kind = select(
    games.map(({ name, title }) => [name, title]),
    games[0].name,
    { change: () => choose() },
  );
  const [settings, entrants] = [h("div"), h("div")];
  const ratings = h("input", { placeholder: "1200 1800", pattern: "[0-9, ]*" });
  const pairs = h("input", { type: "number", min: 1, max: 100000, value: 5, required: true });
  const clock = select(CLOCKS, "10+0.1");
  let spec = () => "";

  function choose() {
    const game = games[kind.selectedIndex];
    const parameters = parameterFields(game, game.name);
    spec = parameters.spec;
    settings.hidden = parameters.element.hidden;
    fill(settings, parameters.element);
    const choices = [...levels().map(([key]) => [key, seatOf(key).name]), ...listedEngines(game)];
    fill(
      entrants,
      choices.map(([value, words]) =>
        h(
          "label",
          {},
          h("input", { type: "checkbox", value, checked: USUAL_ENTRANTS.includes(value) }),
          h("span", {}, words),
        ),
      ),
    );
  }

  async function begin() {
    const ticked = [...entrants.querySelectorAll("input")]
      .filter(({ checked }) => checked)
      .map(({ value }) => value);
    const rated = new Set(ratings.value.match(/\d+/g)?.map((rating) => `rating ${rating}`));
    const seats = [...ticked, ...rated].map(seatOf);
    if (seats.length < 2) throw new Refusal("Choose at least two players.");
    start.disabled = true;
    try {
      const { id } = await ask("POST", "tournaments", {
        game: spec(),
        seats,
        pairs: pairs.valueAsNumber,
        clock: clock.value,
      });
      go(`/tournaments/${id}`);
    } finally {
      start.disabled = false;
    }
  }

  const start = submit("Start the tournament");
  choose();
  return form(
    { class: "stack sheet" },
    begin,
    h("h2", {}, "A new tournament"),
    field("Game", kind),
    settings,
    h("fieldset", { class: "chips" }, h("legend", {}, "Players"), entrants),
    field(
      "More players, by rating",
      ratings,
      `From ${session.ratings[0]} to ${session.ratings[1]}, with spaces between.`,
    ),
    h(
      "div",
      { class: "row" },
      field("Rounds", pairs, "Each pair plays two games a round."),
      field("Clock", clock, "For each player, with a little more for every move."),
    ),
    start,
  );
}
