// The games that are ticked in the list, and what can be done with them all.

import { counted, h, Region } from "../../../drawing/dom.js";
import { ask } from "../server.js";
import { button, confirm, dialog, field, form, submit, toast } from "../widgets.js";
import { changed, fetched, number, only } from "./shared.js";

/** So many numbers fit in an address. */
const MOST_TICKED = 500;

export class Selection {
  #bar = new Region("selection");
  element = this.#bar.element;
  /** @type {Set<number>} */
  #ids = new Set();
  /** Whether every game that was found is meant, on whatever page. */
  #isAll = false;
  #filters = new URLSearchParams();
  #total = 0;
  /** The box of each game on this page. @type {Map<number, HTMLInputElement>} */
  #boxes = new Map();
  /** @type {number | undefined} */
  #latest;
  #refresh;

  /** @param {() => Promise<unknown>} refresh Lists the games again. */
  constructor(refresh) {
    this.#refresh = refresh;
  }

  /** Ticks last from page to page, but not from one search to another. @param {URLSearchParams} filters @param {Entry[]} entries @param {number} total */
  show(filters, entries, total) {
    if (`${filters}` !== `${this.#filters}`) this.#set([]);
    [this.#filters, this.#total] = [filters, total];
    this.#boxes = new Map(entries.map((entry) => [entry.id, this.#newBox(entry)]));
    this.#draw();
  }

  /** @param {Entry} entry */
  boxOf({ id }) {
    return h("label", { class: "tick" }, this.#boxes.get(id));
  }

  /** @param {Entry} entry */
  #newBox({ id, pairing }) {
    const click = (/** @type {MouseEvent} */ { shiftKey }) => {
      const shown = [...this.#boxes.keys()];
      const from = shiftKey && shown.includes(this.#latest ?? 0) ? (this.#latest ?? id) : id;
      const [low, high] = [shown.indexOf(from), shown.indexOf(id)].sort((a, b) => a - b);
      this.#latest = id;
      this.#tick(shown.slice(low, high + 1), box.checked);
    };
    const box = h("input", { type: "checkbox", "aria-label": `Select ${pairing}`, click });
    return box;
  }

  /** @param {number[]} ids @param {boolean} isOn */
  #tick(ids, isOn) {
    const before = [...(this.#isAll ? this.#boxes.keys() : this.#ids)];
    const after = new Set(isOn ? [...before, ...ids] : before.filter((id) => !ids.includes(id)));
    if (after.size > MOST_TICKED)
      toast(`At most ${MOST_TICKED} games can be ticked. Filter them, and select all.`);
    this.#set(after.size > MOST_TICKED ? before : after);
  }

  /** @param {Iterable<number>} ids */
  #set(ids, isAll = false) {
    [this.#ids, this.#isAll] = [new Set(ids), isAll];
    this.#draw();
  }

  #draw() {
    for (const [id, box] of this.#boxes) box.checked = this.#isAll || this.#ids.has(id);
    const count = this.#isAll ? this.#total : this.#ids.size;
    const isFull = [...this.#boxes.values()].every((box) => box.checked);
    const query = changed(this.#filters, { ids: [...this.#ids].join(",") });
    this.element.hidden = !this.#total;
    this.#bar.update([`${query}`, count, this.#total, isFull], () => {
      const change = () => (isFull ? this.#set([]) : this.#tick([...this.#boxes.keys()], true));
      const props = { type: "checkbox", checked: isFull, "aria-label": "Select this page", change };
      const all = () => this.#set([], true);
      return [
        h("label", { class: "tick" }, h("input", props)),
        count > 0 && h("b", {}, `${number(count)} selected`),
        count < this.#total && button(`Select all ${number(this.#total)}`, all, { class: "quiet" }),
        count > 0 && h("div", {}, this.#actions(query, counted(count, "game"))),
      ];
    });
  }

  /** @param {URLSearchParams} query @param {string} games */
  #actions(query, games) {
    if (query.has("deleted")) {
      const erase = () =>
        confirm(`Delete ${games} for good?`, "Delete for good", () => this.change("erase", query));
      return [
        button("Bring back", () => this.change("restore", query), { icon: "undo" }),
        button("Delete for good", erase, { icon: "bin" }),
      ];
    }
    const remove = () => confirm(`Delete ${games}?`, "Delete", () => this.change("delete", query));
    return [
      button("Review", `/library/review?${query}`, { icon: "graph" }),
      button("Download", `/api/library/chosen/download?${query}`, {
        icon: "download",
        download: true,
      }),
      button("Book", () => askForBook(query, games), { icon: "tree" }),
      button("Delete", remove, { icon: "bin" }),
    ];
  }

  /** @param {"delete" | "restore" | "erase"} how @param {URLSearchParams} query */
  async change(how, query) {
    /** @type {{count: number, ids: number[]}} */
    const { count, ids } = await ask("POST", `library/chosen/${how}?${query}`);
    const undo = () =>
      this.change("restore", new URLSearchParams({ ids: `${ids}`, deleted: "true" }));
    if (how === "delete")
      toast(`${counted(count, "game")} moved to Deleted games.`, ids.length ? undo : undefined);
    this.#set(ids.length ? [...this.#ids].filter((id) => !ids.includes(id)) : []);
    await this.#refresh();
  }
}

/** @param {URLSearchParams} query @param {string} games */
function askForBook(query, games) {
  const [plies, least] = [24, 1].map((value) =>
    h("input", { type: "number", min: 1, value, required: true }),
  );
  const send = submit("Download the book");
  const make = async () => {
    send.disabled = true;
    const wish = changed(query, { plies: plies.value, least: least.value });
    const book = await fetched(`library/chosen/book?${wish}`)
      .then((response) => response.blob())
      .finally(() => {
        send.disabled = false;
      });
    h("a", { href: URL.createObjectURL(book), download: "book.bin" }).click();
    box.close();
  };
  const whose = only(query, ["player", "side", "opponent"]).size
    ? " It has only the moves of the player whom you filtered for."
    : "";
  const box = dialog(
    "A Polyglot book",
    h("p", {}, `The openings of ${games}, as a file that chess engines can play from.${whose}`),
    form(
      { class: "stack" },
      make,
      h(
        "div",
        { class: "row" },
        field("Plies deep", plies),
        field("Games that a move needs", least),
      ),
      send,
    ),
  );
}
