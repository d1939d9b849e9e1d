// Every game that has been played, analysed or imported: searched, sorted and selected.

import { fill, h, Region } from "../../../drawing/dom.js";
import { askForGames } from "../pages/importing.js";
import { paging } from "../pages/paging.js";
import { note } from "../router.js";
import { ask, catalogue, Refusal, session } from "../server.js";
import { button, confirm, form, icon, select, sentence } from "../widgets.js";
import { editFilters, filterChips } from "./filters.js";
import { Selection } from "./selection.js";
import {
  addressOf,
  CONTENTS,
  changed,
  collectionChoices,
  collectionSizes,
  dateOf,
  MINE,
  namesOf,
  only,
  PEOPLE,
  resultOf,
} from "./shared.js";

/** @typedef {{entries: Entry[], total: number, pages: number}} Found */

const TYPING_PAUSE = 200;
const IN_DIALOG = [...PEOPLE.filter((name) => name !== "collection"), ...CONTENTS];
const FILTERS = [...PEOPLE, ...CONTENTS, "words", "game", "deleted"];
/** Each sort, its heading, and whether it rises unless it is reversed. @type {[string, string, boolean][]} */
const COLUMNS = [
  ["date", "Date", false],
  ["first", "Player 1", true],
  ["second", "Player 2", true],
  ["rating", "Rating", false],
  ["result", "Result", false],
  ["plies", "Plies", false],
  ["event", "Event", true],
  ["game", "Game", true],
  ["added", "No.", false],
];

/** With no query, it lists one's own games. @param {URLSearchParams} query @returns {Promise<Page>} */
export async function open(query) {
  const list = new List(
    query.size ? query : new URLSearchParams({ collection: MINE }),
    await catalogue(),
  );
  await list.refresh();
  return list;
}

class List {
  #query;
  #games;
  #isDeleted;
  #requests = 0;
  #timer = 0;
  /** @type {[string, number][]} */
  #sizes = [];
  #words = h("input", {
    type: "search",
    placeholder: "Player, event, result…",
    "aria-label": "Search",
    input: () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#change({}), TYPING_PAUSE);
    },
  });
  #choosers = new Region("choosers");
  #chips = new Region("chosen");
  #headings = new Region("headings", { role: "group", "aria-label": "Sort by" });
  #rows = h("div", { class: "stack" });
  #shortcuts = h("div", { class: "shortcuts" });
  #selection = new Selection(() => this.refresh());

  /** @param {URLSearchParams} query @param {Game[]} games */
  constructor(query, games) {
    this.#query = query;
    this.#games = games;
    this.#isDeleted = query.get("deleted") === "true";
    this.#words.value = query.get("words") ?? "";
    this.title = this.#isDeleted ? "Deleted games" : "Library";
    const eraseAll = () =>
      confirm(
        "Delete them all for good?",
        "Delete for good",
        () => ask("POST", "library/erase").then(() => this.refresh()),
        "Every deleted game and tournament goes, whatever the search shows.",
      );
    const chief = this.#isDeleted
      ? button("Delete all for good", eraseAll, { icon: "bin" })
      : button("Import", askForGames, { icon: "upload", class: "primary" });
    this.element = h(
      "div",
      { class: "page library" },
      h("header", {}, h("h1", {}, this.title), this.#shortcuts, chief),
      form({ role: "search" }, () => this.#change({}), this.#words, this.#choosers.element),
      this.#chips.element,
      this.#selection.element,
      this.#headings.element,
      this.#rows,
      h(
        "div",
        { class: "row" },
        this.#isDeleted
          ? button("Library", "/library", { icon: "library", class: "quiet" })
          : button("Deleted games", "/library?deleted=true", { icon: "bin", class: "quiet" }),
        session.owner &&
          button("Guests’ libraries", "/guests", { icon: "library", class: "quiet" }),
      ),
    );
  }

  close() {
    clearTimeout(this.#timer);
    this.#requests++;
  }

  /** Another page of the same search keeps the ticks. @param {URL} url */
  follow({ pathname, searchParams }) {
    const [now, then] = [this.#query, searchParams].map((it) => `${changed(it, { page: "" })}`);
    const isTurn = now === then && searchParams.get("page") !== this.#query.get("page");
    if (pathname !== "/library" || !isTurn) return false;
    this.#take(searchParams).then(() => scrollTo(0, 0));
    return true;
  }

  async refresh() {
    this.#sizes = this.#isDeleted ? [] : await collectionSizes();
    const collection = this.#query.get("collection");
    const isGone = !this.#sizes.some(([name]) => name === collection);
    await this.#take(isGone ? changed(this.#query, { collection: "" }) : this.#query);
  }

  /** @param {Record<string, string>} changes */
  #change(changes) {
    return this.#take(changed(this.#query, { words: this.#words.value, page: "", ...changes }));
  }

  /** A filter that is refused is shown with the reason, so that it can be taken away. @param {URLSearchParams} query @returns {Promise<void>} */
  async #take(query) {
    const request = ++this.#requests;
    this.#query = query;
    /** @type {Found} */
    let found = { entries: [], total: 0, pages: 0 };
    let fault = "";
    try {
      found = await ask("GET", `library?${query}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault = sentence(error.message);
    }
    if (request !== this.#requests) return;
    if (found.pages && !found.entries.length)
      return this.#take(changed(query, { page: `${found.pages}` }));
    if (this.element.isConnected) note(`/library?${changed(query, { page: `${this.#page}` })}`);
    this.#draw(found, fault);
  }

  get #page() {
    return Math.max(1, Number(this.#query.get("page")) || 1);
  }

  /** @param {Found} found @param {string} fault */
  #draw({ entries, total, pages }, fault) {
    const query = this.#query;
    const filters = only(query, FILTERS);
    const roles = this.#games.find(({ name }) => name === query.get("game")?.split(":")[0])?.roles;
    const drop = (/** @type {URLSearchParams} */ fewer) => this.#take(changed(fewer, { page: "" }));
    this.#choosers.update([`${only(query, ["game", "collection"])}`, this.#sizes], () =>
      this.#drawChoosers(roles),
    );
    this.#chips.update(`${query}`, () => filterChips(query, IN_DIALOG, drop, roles));
    this.#headings.update(
      [`${only(query, ["sort", "reverse"])}`, roles, !total],
      () => total > 0 && this.#drawHeadings(roles),
    );
    this.#selection.show(filters, entries, total);
    const address = (/** @type {number} */ page) =>
      `/library?${changed(query, { page: `${page}` })}`;
    fill(
      this.#rows,
      entries.length > 0 &&
        h(
          "ul",
          { class: "list" },
          entries.map((entry) => this.#row(entry)),
        ),
      paging({ page: this.#page, pages, total }, address, "game", fault || this.#nothing, [
        "Previous",
        "Next",
      ]),
    );
    const about = only(query, [...PEOPLE, "game", "position", "moves"]);
    const report = `/library/report?${changed(about, { collection: "" })}`;
    fill(
      this.#shortcuts,
      !this.#isDeleted && [
        button("Explorer", `/library/explore?${about}`, { icon: "tree", class: "quiet" }),
        button("Report", report, { icon: "graph", class: "quiet" }),
      ],
    );
  }

  get #nothing() {
    const hasOthers = this.#query.get("collection") === MINE && this.#sizes.length > 1;
    const others = hasOthers ? " Other people’s games are in the other collections." : "";
    if (only(this.#query, [...IN_DIALOG, "words", "game"]).size)
      return `No game matches that.${others}`;
    if (this.#isDeleted) return "No game has been deleted.";
    return `Your games will be kept here. Play one, or import some.${others}`;
  }

  /** @param {Pair<string>} [roles] */
  #drawChoosers(roles) {
    /** @param {string} name @param {string} label @param {Pair<string>[]} choices */
    const chooser = (name, label, choices) => {
      const change = () => this.#change({ [name]: element.value });
      const element = select(choices, this.#query.get(name) ?? "", { "aria-label": label, change });
      return element;
    };
    const kinds = this.#games.map(({ name, title }) => /** @type {Pair<string>} */ ([name, title]));
    const game = this.#query.get("game");
    if (game?.includes(":")) kinds.push([game, game]);
    const apply = async (/** @type {URLSearchParams} */ wanted) => {
      const query = changed(wanted, { page: "" });
      await ask("GET", `library?${query}`);
      await this.#take(query);
    };
    return [
      this.#sizes.length > 1 && chooser("collection", "Collection", collectionChoices(this.#sizes)),
      chooser("game", "Kind of game", [["", "All games"], ...kinds]),
      button("Filter", () => editFilters(this.#query, IN_DIALOG, apply, roles), {
        icon: "sliders",
      }),
    ];
  }

  /** @param {Pair<string>} [roles] */
  #drawHeadings(roles) {
    const [sorted, isReversed] = [this.#query.get("sort") ?? "date", this.#query.has("reverse")];
    return COLUMNS.map(([sort, usual, rises]) => {
      const heading = roles?.[["first", "second"].indexOf(sort)] ?? usual;
      const isChosen = sort === sorted;
      const click = () => this.#change({ sort, reverse: isChosen && !isReversed ? "true" : "" });
      const props = { "aria-label": `Sort by ${heading}`, "aria-pressed": `${isChosen}` };
      const arrow = isChosen && icon(rises === isReversed ? "down" : "up");
      return h("button", { type: "button", click, ...props }, heading, arrow);
    });
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { id, pairing, ratings, in_progress } = entry;
    const [first, second] = namesOf(entry);
    const event = ["Casual game", "Analysis", "?"].includes(entry.event) ? "" : entry.event;
    const cells = {
      date: dateOf(entry),
      first,
      second,
      rating: ratings.some(Boolean) ? ratings.map((it) => it || "?").join("–") : "",
      result: in_progress ? h("span", { class: "pill" }, "Unfinished") : resultOf(entry),
      plies: entry.plies,
      event,
      game: entry.title,
      added: id,
    };
    const one = new URLSearchParams({ ids: `${id}`, deleted: `${this.#isDeleted}` });
    const change = (/** @type {"delete" | "restore" | "erase"} */ how) => () =>
      this.#selection.change(how, one);
    const remove = () =>
      this.#isDeleted
        ? confirm("Delete this game for good?", "Delete for good", change("erase"))
        : confirm("Delete this game?", "Delete", change("delete"));
    return h(
      "li",
      {},
      this.#selection.boxOf(entry),
      h(
        "a",
        {
          href: !this.#isDeleted && addressOf(entry, this.#query),
          title: [pairing, event].filter(Boolean).join(", "),
        },
        Object.entries(cells).map(([column, content]) =>
          h("span", { "data-column": column }, content),
        ),
      ),
      this.#isDeleted
        ? button(`Bring back ${pairing}`, change("restore"), { icon: "undo", class: "bare quiet" })
        : button(`Download ${pairing}`, `/api/games/${id}/download`, {
            icon: "download",
            class: "bare quiet",
            download: true,
          }),
      button(`Delete ${pairing}`, remove, { icon: "bin", class: "bare quiet" }),
    );
  }
}
