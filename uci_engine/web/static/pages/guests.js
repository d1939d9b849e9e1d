// The guests' libraries, for the owner: to take their games in, or to remove them.

import { counted, fill, h } from "../../../drawing/dom.js";
import { ask } from "../server.js";
import { button, confirm, toast } from "../widgets.js";
import { paging } from "./paging.js";

/** @param {URL} url @returns {Promise<Page>} */
export async function open({ searchParams }) {
  const removed = searchParams.get("removed") === "true";
  const list = h("div", { class: "stack" });
  let page = Number(searchParams.get("page") ?? 1);
  const address = (/** @type {number} */ wanted) => `guests?removed=${removed}&page=${wanted}`;

  async function refresh() {
    /** @type {{entries: GuestEntry[], total: number, pages: number}} */
    const { entries, total, pages } = await ask("GET", address(page));
    if (page > pages && pages) {
      page = pages;
      return refresh();
    }
    const nothing = removed ? "No library has been removed." : "No guest has stored anything.";
    fill(
      list,
      entries.length > 0 && h("ul", { class: "list guests" }, entries.map(row)),
      paging({ page, pages, total }, (wanted) => `/${address(wanted)}`, "guest", nothing),
    );
  }

  /** @param {GuestEntry} guest */
  function row({ id, name, games, latest, updated, bytes, fault }) {
    const who = name || "A guest with no name";
    const date = new Date(1000 * updated).toLocaleString("en-GB", {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const facts =
      fault ||
      `${counted(games, "game")} · ${Math.ceil(bytes / 1000).toLocaleString("en")} kB · ${date}`;
    const take = async () => {
      const { added } = await ask("POST", `guests/${id}/take`);
      toast(
        added
          ? `${counted(added, "game")} copied into your library.`
          : "You have all of those games already.",
      );
    };
    const remove = () =>
      confirm(
        "Remove this library?",
        "Remove",
        () => ask("DELETE", `guests/${id}`).then(refresh),
        "Its guest starts afresh. It waits under Removed until you delete it for good.",
      );
    const erase = () =>
      confirm("Delete this library for good?", "Delete for good", () =>
        ask("POST", `guests/${id}/erase`).then(refresh),
      );
    const restore = () => ask("POST", `guests/${id}/restore`).then(refresh);
    return h(
      "li",
      {},
      h(
        "span",
        { class: "about" },
        h("b", {}, who),
        h("small", {}, facts),
        latest && h("small", {}, latest),
      ),
      button("Take in", take, { disabled: !games }),
      removed && button(`Bring back ${who}`, restore, { icon: "undo", class: "bare quiet" }),
      button(`${removed ? "Delete" : "Remove"} ${who}`, removed ? erase : remove, {
        icon: "bin",
        class: "bare quiet",
      }),
    );
  }

  await refresh();
  const title = removed ? "Removed libraries" : "Guests’ libraries";
  const other = removed
    ? button("Guests’ libraries", "/guests")
    : button("Removed", "/guests?removed=true", { icon: "bin" });
  const element = h(
    "div",
    { class: "page narrow" },
    h("header", {}, h("h1", {}, title), other),
    h(
      "p",
      {},
      "Take in copies a library’s games and tournaments into yours. Its guest keeps them too.",
    ),
    list,
  );
  return { title, element };
}
