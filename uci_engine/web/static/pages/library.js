// Every game that has been played, analysed or imported.

import { fill, h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";
import { note } from "../router.js";
import { ask, catalogue, session } from "../server.js";
import { button, confirm, form, select, toast } from "../widgets.js";
import { askForGames } from "./importing.js";
import { paging } from "./paging.js";

const TYPING_PAUSE = 200;

/** @param {URL} url @returns {Promise<Page>} */
export async function open({ searchParams }) {
  const games = await catalogue();
  const deleted = searchParams.get("deleted") === "true";
  const list = h("div", { class: "stack" });
  let page = Number(searchParams.get("page") ?? 1);
  let [timer, requests] = [0, 0];
  const search = () => {
    page = 1;
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_PAUSE);
  };
  const words = h("input", {
    type: "search",
    value: searchParams.get("words"),
    placeholder: "Player, event, result…",
    "aria-label": "Search",
    input: search,
  });
  const kinds = games.map(({ name, title }) => /** @type {Pair<string>} */ ([name, title]));
  const kind = select([["", "All games"], ...kinds], searchParams.get("game") ?? "", {
    "aria-label": "Kind of game",
    change: search,
  });
  const query = (/** @type {number} */ wanted) =>
    new URLSearchParams({
      words: words.value,
      game: kind.value,
      page: `${wanted}`,
      ...(deleted && { deleted: "true" }),
    });

  async function refresh() {
    const request = ++requests;
    /** @type {{entries: Entry[], total: number, pages: number}} */
    const { entries, total, pages } = await ask("GET", `library?${query(page)}`);
    if (request !== requests) return;
    if (page > pages && pages) {
      page = pages;
      return refresh();
    }
    if (list.isConnected) note(`/library?${query(page)}`);
    const nothing =
      words.value || kind.value
        ? "No game matches that."
        : deleted
          ? "No game has been deleted."
          : "Your games will be kept here. Play one, or import some.";
    fill(
      list,
      entries.length > 0 && h("ul", { class: "list" }, entries.map(row)),
      paging({ page, pages, total }, (wanted) => `/library?${query(wanted)}`, "game", nothing),
    );
  }

  /** @param {Entry} entry */
  function row(entry) {
    const game = games.find(({ name }) => name === entry.game.split(":")[0]);
    const players = entry.pairing;
    const event = ["Casual game", "Analysis", "?"].includes(entry.event) ? "" : entry.event;
    const facts = [entry.title, event, entry.date.replace(/\.?\?+/g, "").replaceAll(".", "-")];
    const result = entry.in_progress
      ? "Unfinished"
      : entry.result.replaceAll("1/2", "½").replace("-", "–").replace("*", "");
    const restore = () => ask("POST", `games/${entry.id}/restore`).then(refresh);
    const erase = () =>
      confirm("Delete this game for good?", "Delete for good", () =>
        ask("POST", `games/${entry.id}/erase`).then(refresh),
      );
    const remove = () =>
      confirm("Delete this game?", "Delete", async () => {
        await ask("DELETE", `games/${entry.id}`);
        toast("The game is under Deleted games.", restore);
        await refresh();
      });
    return h(
      "li",
      {},
      h(
        "a",
        { href: !deleted && `/game/${entry.id}` },
        h("span", { class: "art" }, game && picture(game.scene)),
        h(
          "span",
          { class: "about" },
          h("b", {}, players),
          h("small", {}, facts.filter(Boolean).join(" · ")),
        ),
        h("span", { class: entry.in_progress ? "pill" : "result" }, result),
      ),
      deleted
        ? button(`Bring back ${players}`, restore, { icon: "undo", class: "bare quiet" })
        : button(`Download ${players}`, `/api/games/${entry.id}/download`, {
            icon: "download",
            class: "bare quiet",
            download: true,
          }),
      button(`Delete ${players}`, deleted ? erase : remove, { icon: "bin", class: "bare quiet" }),
    );
  }

  const eraseAll = () =>
    confirm(
      "Delete them all for good?",
      "Delete for good",
      () => ask("POST", "library/erase").then(refresh),
      "Every deleted game and tournament goes, whatever the search shows.",
    );

  await refresh();
  const title = deleted ? "Deleted games" : "Library";
  const element = h(
    "div",
    { class: "page narrow" },
    h(
      "header",
      {},
      h("h1", {}, title),
      deleted
        ? button("Delete all for good", eraseAll, { icon: "bin" })
        : button("Import", askForGames, { icon: "upload", class: "primary" }),
    ),
    form({ class: "row", role: "search" }, search, words, kind),
    list,
    h(
      "div",
      { class: "row" },
      deleted
        ? button("Library", "/library", { icon: "library", class: "quiet" })
        : button("Deleted games", "/library?deleted=true", { icon: "bin", class: "quiet" }),
      session.owner && button("Guests’ libraries", "/guests", { icon: "library", class: "quiet" }),
    ),
  );
  return { title, element };
}
