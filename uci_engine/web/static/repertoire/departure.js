// Beside a game that is over: where it left the repertoire. Beside an analysis: the way into one.

import { fill, h } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { ask } from "../server.js";
import { button, dialog } from "../widgets.js";
import { addressOf, styled } from "./shared.js";

/** @import { Sitting } from "../game/sitting.js" */
/** @import { Way } from "./shared.js" */
/** @typedef {{start: string | null, titles: {id: number, name: string}[], departures: {id: number, ply: number, text: string, line: Way}[]}} Found */

export class Departure {
  element = h("div", { class: "departure", hidden: true });
  #sitting;
  #asked = "";
  #drawn = "";
  /** @type {Found | undefined} */
  #found;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const { state, tab, choices, isContested } = this.#sitting;
    const isGame = state.source !== "analysis";
    const key = isContested || state.guest ? "" : `${state.id} ${isGame && state.end}`;
    if (key !== this.#asked) this.#fetch(key);
    const found = this.#found;
    // It may name the move that is being looked for.
    const isWanted = found?.titles.length && !choices.retry;
    const mode = isWanted ? (tab === "analysis" ? "add" : isGame && "tell") : "";
    if (this.#drawn === `${mode}`) return;
    this.#drawn = `${mode}`;
    fill(this.element, found && mode && (mode === "add" ? this.#offer(found) : this.#tell(found)));
    this.element.hidden = !this.element.firstChild;
  }

  /** @param {string} key */
  async #fetch(key) {
    [this.#asked, this.#found] = [key, undefined];
    if (!key) return;
    // The game is of use without it.
    const found = await ask("GET", `games/${this.#sitting.state.id}/repertoires`).catch(() => {});
    if (found?.titles.length) await styled();
    if (key !== this.#asked) return;
    this.#found = found;
    this.update();
  }

  /** @param {Found} found */
  #tell({ departures }) {
    const sitting = this.#sitting;
    return departures.map(({ id, ply, text, line }) => {
      const show = () =>
        sitting.send("go_to", { node: sitting.mainLine.slice(0, ply + 1).at(-1)?.id ?? 0 });
      return h(
        "div",
        {},
        h("button", { type: "button", title: "Go to that move", click: show }, text),
        button("Open it in the repertoire", addressOf(id, line), {
          icon: "tree",
          class: "bare quiet",
        }),
      );
    });
  }

  /** @param {Found} found */
  #offer({ start, titles }) {
    const sitting = this.#sitting;
    const choose = () => {
      const way = { start, moves: sitting.pathTo(sitting.node).map(({ move }) => move) };
      if (titles.length === 1) return go(addressOf(titles[0].id, way));
      const links = titles.map(({ id, name }) =>
        button(name, addressOf(id, way), { class: "quiet" }),
      );
      dialog("Which repertoire?", h("div", { class: "menu" }, links));
    };
    return button("Take this line to a repertoire", choose, { icon: "tree", class: "quiet" });
  }
}
