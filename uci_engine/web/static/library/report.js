// What one player plays with each side, and where it goes worst.

import { counted, fill, h } from "../../../drawing/dom.js";
import { note } from "../router.js";
import { ask, catalogue, Refusal, session } from "../server.js";
import { button, field, form, select, sentence, submit } from "../widgets.js";
import { editFilters, filterChips } from "./filters.js";
import { changed, number, PEOPLE } from "./shared.js";

const FILTERS = [...PEOPLE.filter((name) => name !== "player"), "position", "moves"];
const SIDES = ["first", "second"];
const ROW_PLIES = 6;

/** @param {URLSearchParams} given @returns {Promise<Page>} */
export async function open(given) {
  const games = await catalogue();
  let [query, requests] = [given, 0];
  const name = given.get("player") ?? session.settings.name;
  const player = h("input", {
    value: name,
    required: true,
    placeholder: "Yourself, or an opponent",
  });
  const kinds = games.map(({ name, title }) => /** @type {Pair<string>} */ ([name, title]));
  const game = given.get("game") ?? "chess";
  if (game.includes(":")) kinds.push([game, game]);
  const kind = select(kinds, game, { change: () => show(query) });
  const body = h("div", { class: "stack" });
  const roles = () => games.find(({ name }) => name === kind.value.split(":")[0])?.roles;

  /** @param {URLSearchParams} filters */
  async function show(filters) {
    query = changed(filters, { player: player.value.trim(), game: kind.value });
    const request = ++requests;
    if (body.isConnected) note(`/library/report?${query}`);
    const content = await sections(query).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return h("p", { role: "status" }, sentence(error.message));
    });
    if (request === requests) fill(body, filterChips(query, FILTERS, show, roles()), content);
  }

  await show(query);
  const filter = button("Filter", () => editFilters(query, FILTERS, show, roles()), {
    icon: "sliders",
  });
  const element = h(
    "div",
    { class: "page narrow report" },
    h("header", {}, h("h1", {}, "A player’s report"), filter),
    form(
      { class: "row" },
      () => show(query),
      field("Player", player),
      field("Game", kind),
      submit("Show"),
    ),
    body,
    button("Library", "/library", { icon: "library", class: "quiet" }),
  );
  return { title: "A player’s report", element };
}

/** @param {URLSearchParams} query */
async function sections(query) {
  if (!query.has("player"))
    return h(
      "p",
      {},
      "Name a player, to see what they play with each side and where they score worst.",
    );
  /** @type {PlayerReport} */
  const report = await ask("GET", `library/report?${query}`);
  return report.sides.map(({ side, role, score, lines, weakest }) => {
    /** @param {PlayedLine} line @param {string} text @param {string} remark */
    const row = (line, text, remark, depth = 0) => {
      const moves = [query.get("moves"), ...line.moves].filter(Boolean).join(" ");
      const href = `/library/explore?${changed(query, { moves, side: SIDES[side] })}`;
      const link = h("a", { href }, h("b", {}, text), remark && h("small", {}, remark));
      link.style.setProperty("--depth", `${depth}`);
      return h("tr", {}, h("th", { scope: "row" }, link), scoreCells(line.score));
    };
    /** A move that all of the games went on with stays in its row. @param {PlayedLine[]} lines @returns {HTMLElement[]} */
    const tree = (lines, depth = 0, opening = "") =>
      lines.flatMap((first) => {
        let line = first;
        const texts = [line.label];
        while (
          line.lines.length === 1 &&
          line.lines[0].score.games === line.score.games &&
          texts.length < ROW_PLIES
        ) {
          [line] = line.lines;
          texts.push(line.texts[line.texts.length - 1]);
        }
        const remarks = [line.opening !== opening && line.opening, line.transposes && "transposes"];
        const own = row(line, texts.join(" "), remarks.filter(Boolean).join(", "), depth);
        return [own, ...tree(line.lines, depth + 1, line.opening)];
      });
    const scoring =
      score.share === null ? "" : `, scoring ${percent(score.share)} (${range(score)})`;
    return h(
      "section",
      { class: "sheet stack" },
      h(
        "div",
        {},
        h("h2", {}, `${report.player} as ${role}`),
        h("small", {}, `${counted(score.games, "game")}${scoring}`),
      ),
      table(
        "Weakest lines",
        weakest.map((line) => row(line, line.texts.join(" "), line.opening)),
      ),
      table("What was played", tree(lines)),
    );
  });
}

/** @param {string} title @param {HTMLElement[]} rows */
function table(title, rows) {
  const heads = [title, "Games", "Score", "95% range"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  return (
    rows.length > 0 && h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows))
  );
}

/** @param {PlayerScore} score */
function scoreCells(score) {
  const { games, wins, draws, losses, share, interval } = score;
  const bar = h("span", { class: "interval" });
  for (const [name, value] of Object.entries({ low: interval?.[0], high: interval?.[1], share }))
    bar.style.setProperty(`--${name}`, `${value}`);
  return [
    h("td", { title: `${wins} won, ${draws} drawn, ${losses} lost` }, number(games)),
    h("td", {}, share !== null && percent(share)),
    h("td", {}, interval && [h("small", {}, range(score)), bar]),
  ];
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {PlayerScore} score */
function range({ interval }) {
  return interval ? `${Math.round(100 * interval[0])}–${percent(interval[1])}` : "";
}
