// One tournament: the game being played, the standings, and the games so far.

import { fill, h, Region } from "../../../drawing/dom.js";
import { Arena } from "../board/arena.js";
import { Board } from "../board/board.js";
import { failure, go, waiting } from "../router.js";
import { ask, Channel } from "../server.js";
import { button, confirm, sentence } from "../widgets.js";

export const STATES = {
  running: "Running",
  over: "Finished",
  stopped: "Stopped",
  failed: "Failed",
};

/** @param {URL} url @returns {Promise<Page>} */
export async function open({ pathname }) {
  const id = pathname.split("/")[2];
  const state = /** @type {TournamentSnapshot} */ ({});
  const board = new Board();
  const arena = new Arena(board);
  const [heading, actions, standings, games] = ["stack", "row", "standings", "finished"].map(
    (name) => new Region(name),
  );
  const panel = h(
    "section",
    { class: "panel stack sheet wide", "aria-label": "The tournament" },
    heading.element,
    actions.element,
    standings.element,
    games.element,
  );
  const layout = h("div", { class: "table contest" }, arena.element, panel);
  const element = h("div");

  /** @param {Partial<TournamentSnapshot>} changes */
  function draw(changes) {
    Object.assign(state, changes);
    if (!layout.parentNode) fill(element, layout);
    arena.element.hidden = !state.board;
    if (changes.board) {
      const { scene, last, players, mover, clocks } = changes.board;
      const [first, second] = [0, 1].map((side) => ({
        name: players[side],
        role: state.roles[side],
        isToMove: mover === side,
        seconds: clocks[side],
        isRunning: mover === side,
      }));
      board.roles = state.roles;
      board.show({ scene, last });
      arena.update(scene, [first, second], 0);
    }
    heading.update([state.state, state.played], () => drawHeading(state));
    // A button that was replaced after every game would lose its click when the games are quick.
    const progress = [state.played > 0, state.played < state.total];
    actions.update([state.state, ...progress], () => drawActions(state, id));
    standings.update(state.standings, () => drawStandings(state.standings));
    games.update(state.played, () => drawGames(state));
  }

  const channel = new Channel(`tournaments/${id}`, {
    changed: draw,
    waiting: (text) => fill(element, waiting(text)),
    closed: (text) => fill(element, failure(text)),
  });
  return {
    title: "Tournament",
    element,
    close() {
      channel.close();
      arena.close();
    },
  };
}

/** @param {TournamentSnapshot} contest */
function drawHeading({ title, state, played, total, failure: cause }) {
  return [
    h(
      "header",
      {},
      h("h1", {}, `${title} tournament`),
      h("span", { class: "pill", role: "status" }, STATES[state]),
    ),
    h(
      "label",
      {},
      `${played} of ${total} games played`,
      h("progress", { value: played, max: total }),
    ),
    cause && h("p", { class: "verdict" }, sentence(cause)),
  ];
}

/** @param {TournamentSnapshot} contest @param {string} id */
function drawActions({ state, played, total }, id) {
  const stop = () =>
    confirm("Stop this tournament?", "Stop", () => ask("POST", `tournaments/${id}/stop`));
  const remove = () =>
    confirm("Delete this tournament and its games?", "Delete", async () => {
      await ask("DELETE", `tournaments/${id}`);
      go("/tournaments", { replace: true });
    });
  const resume = () => ask("POST", `tournaments/${id}/resume`);
  return [
    state === "running" && button("Stop", stop, { icon: "pause" }),
    state !== "running" &&
      played < total &&
      button("Resume", resume, { icon: "play", class: "primary" }),
    played > 0 &&
      button("Download", `/api/tournaments/${id}/download`, { icon: "download", download: true }),
    button("Delete", remove, { icon: "bin", class: "bare" }),
  ];
}

/** @param {Standing[]} standings */
function drawStandings(standings) {
  const points = (/** @type {Standing} */ { wins, draws }) => wins + draws / 2;
  const rows = standings
    .toSorted((a, b) => points(b) - points(a))
    .map((each) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, each.name),
        h("td", {}, h("b", {}, points(each))),
        h("td", {}, `${each.wins}–${each.draws}–${each.losses}`),
        h("td", {}, each.rating.replaceAll("-", "−")),
      ),
    );
  const heads = ["Player", "Points", "W–D–L", "Elo"].map((name) => h("th", {}, name));
  const caption = h(
    "caption",
    {},
    "Elo is against the other players, with its 95% interval, from the complete pairs of games. After a sweep there is only a bound.",
  );
  return h("table", {}, caption, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}

/** @param {TournamentSnapshot} contest */
function drawGames({ games }) {
  const rows = games.toReversed().map(({ id, players, result, reason }) => {
    const about = h(
      "span",
      { class: "about" },
      h("b", {}, players.join(" – ")),
      h("small", {}, reason),
    );
    return h(
      "li",
      {},
      h(
        "a",
        { href: `/game/${id}` },
        about,
        h("span", { class: "result" }, result.replaceAll("1/2", "½").replace("-", "–")),
      ),
    );
  });
  return rows.length > 0 && h("ul", { class: "list", "aria-label": "Finished games" }, rows);
}
