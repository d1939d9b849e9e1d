// Beside the analysis board: the moves that the library's games have in its position.

import { counted, h, Region } from "../../../drawing/dom.js";
import { ask } from "../server.js";
import { button, sentence, toggle } from "../widgets.js";
import { editFilters, filterChips } from "./filters.js";
import {
  addressOf,
  changed,
  dateOf,
  explorersFilters,
  keepExplorersFilters,
  namesOf,
  number,
  PEOPLE,
  resultOf,
  styled,
} from "./shared.js";

/** @import { Sitting } from "../game/sitting.js" */

/** Milliseconds. An arrow key that is held down would otherwise ask at every move. */
const PAUSE = 60;
/** Of a bar, for its figure to fit. */
const LABELLED_SHARE = 0.24;

export class Explorer {
  #switches = new Region("explorer-switches");
  #answer = new Region("explored");
  element = h(
    "section",
    { class: "explorer", "aria-label": "Explorer", hidden: true },
    this.#switches.element,
    this.#answer.element,
  );
  #filters = explorersFilters();
  #isOn = localStorage.getItem("explorer") !== "off";
  #isStyled = false;
  #isAsking = false;
  #isClosed = false;
  /** @type {{query: string, explored?: Explored, fault?: string} | undefined} */
  #known;
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  close() {
    this.#isClosed = true;
  }

  update() {
    const isWanted = this.#sitting.tab === "analysis" && !this.#isClosed;
    const query = this.#query(this.#filters);
    const isStale = this.#known?.query !== `${query}`;
    if (isWanted && !this.#isAsking && (!this.#isStyled || (this.#isOn && isStale))) this.#ask();
    this.element.hidden = !(isWanted && this.#isStyled);
    if (this.element.hidden) return;
    const known = this.#isOn ? this.#known : undefined;
    const games = known?.explored?.games;
    this.#switches.update([this.#isOn, games, `${query}`], () => this.#drawSwitches(query, games));
    this.#answer.update(known, () => known && this.#drawAnswer(known));
    this.#answer.element.ariaBusy = `${this.#isOn && isStale}`;
    this.element.classList.toggle("filled", Boolean(games));
  }

  /** @param {URLSearchParams} filters */
  #query(filters) {
    const { game, position } = this.#sitting.state;
    return changed(filters, { game, position });
  }

  async #ask() {
    this.#isAsking = true;
    await styled();
    this.#isStyled = true;
    if (this.#isOn) {
      const query = `${this.#query(this.#filters)}`;
      this.#known = await ask("GET", `library/explore?${query}`).then(
        (explored) => ({ query, explored }),
        (error) => ({ query, fault: error.message }),
      );
      this.#answer.element.scrollTop = 0;
    }
    this.update();
    await new Promise((done) => setTimeout(done, PAUSE));
    this.#isAsking = false;
    this.update();
  }

  /** @param {URLSearchParams} filters */
  #take = async (filters) => {
    this.#filters = filters;
    keepExplorersFilters(filters);
    this.update();
  };

  /** @param {URLSearchParams} query @param {number | undefined} games */
  #drawSwitches(query, games) {
    const turn = (/** @type {boolean} */ isOn) => {
      [this.#isOn, this.#known] = [isOn, undefined];
      localStorage.setItem("explorer", isOn ? "on" : "off");
      this.update();
    };
    const apply = (/** @type {URLSearchParams} */ filters) =>
      ask("GET", `library/explore?${this.#query(filters)}`).then(() => this.#take(filters));
    const edit = () => editFilters(this.#filters, PEOPLE, apply, this.#sitting.state.roles);
    return [
      toggle("Explorer", this.#isOn, turn),
      h("small", {}, games !== undefined && counted(games, "game")),
      this.#isOn && button("Filter the games", edit, { icon: "sliders", class: "bare quiet" }),
      Boolean(games) &&
        button("List these games", `/library?${query}`, { icon: "library", class: "bare quiet" }),
    ];
  }

  /** @param {{query: string, explored?: Explored, fault?: string}} known */
  #drawAnswer({ query, explored, fault = "" }) {
    const { roles } = this.#sitting.state;
    const chips = filterChips(this.#filters, PEOPLE, this.#take, roles);
    if (!explored?.games) {
      const nothing = `No ${chips ? "such game" : "game in your library"} reached this position.`;
      return [chips, h("p", {}, fault ? sentence(fault) : nothing)];
    }
    const heads = ["Move", "Games", `${roles[0]}, draw, ${roles[1]}`, "Rating", "Latest"];
    const rows = explored.moves.map(({ move, text, games, results, rating, latest }) => {
      const play = () => {
        if (query === `${this.#query(this.#filters)}`) this.#sitting.play(move);
      };
      return h(
        "tr",
        { click: play },
        h("td", {}, h("button", { type: "button", "aria-label": `Play ${text}` }, text)),
        h("td", {}, number(games)),
        h("td", {}, resultsBar(results, roles)),
        h("td", {}, rating),
        h("td", { title: latest }, latest.slice(0, "2024-03".length)),
      );
    });
    const examples = explored.examples.map((entry) => {
      const names = namesOf(entry).map((name, n) => [name, entry.ratings[n] || ""].join(" "));
      const facts = [resultOf(entry), dateOf(entry).slice(0, "2024".length)];
      return h(
        "a",
        { href: addressOf(entry, new URLSearchParams(query)) },
        h("span", {}, names.join(" – ")),
        facts.map((fact) => h("small", {}, fact)),
      );
    });
    const head = h(
      "tr",
      {},
      heads.map((text) => h("th", { scope: "col", title: text }, text)),
    );
    return [
      chips,
      explored.opening !== this.#sitting.state.opening &&
        explored.opening &&
        h("p", {}, explored.opening),
      rows.length > 0 && h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
      h("nav", { "aria-label": "Games that reached this position" }, examples),
    ];
  }
}

/** @param {number[]} results @param {Pair<string>} roles */
function resultsBar(results, [first, second]) {
  const total = results.reduce((sum, count) => sum + count);
  const [wins, draws, losses] = results;
  const label = `${first} won ${number(wins)}, ${number(draws)} drawn, ${second} won ${number(losses)}`;
  const shades = first === "Black" ? ["dark", "grey", "light"] : ["light", "grey", "dark"];
  const parts = results.map((count, n) => {
    const share = count / total;
    const part = h(
      "i",
      { class: shades[n] },
      share >= LABELLED_SHARE && `${Math.round(100 * share)}%`,
    );
    part.style.flexGrow = `${count}`;
    return part;
  });
  return (
    total > 0 &&
    h("span", { class: "results-bar", role: "img", "aria-label": label, title: label }, parts)
  );
}
