// Opens the list of repertoires, or one of the four views of a repertoire.

import { h } from "../../../drawing/dom.js";
import { ask, gameOf } from "../server.js";
import { button } from "../widgets.js";
import { openMoves } from "./building.js";
import { openDrill } from "./drill.js";
import { openCheck, openGames } from "./findings.js";
import { openList, showMenu } from "./list.js";
import { styled } from "./shared.js";

/** @import { View } from "./shared.js" */

/** @type {[string, string, View][]} */
const TABS = [
  ["", "Moves", openMoves],
  ["drill", "Drill", openDrill],
  ["check", "Check", openCheck],
  ["games", "Games", openGames],
];

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  const [, , id, wanted] = url.pathname.split("/");
  await styled();
  if (!id) return openList();
  /** @type {ListedRepertoire} */
  const repertoire = await ask("GET", `repertoires/${id}`);
  const [tab, , openView] = TABS.find(([name]) => name === wanted) ?? TABS[0];
  const view = await openView(repertoire, await gameOf(repertoire.game), url.searchParams);
  const tabs = TABS.map(([name, label]) => {
    const href = `/repertoire/${id}${name && `/${name}`}`;
    return h("a", { href, "aria-current": name === tab && "page" }, label);
  });
  const bar = h(
    "div",
    { class: "repertoire-bar" },
    h(
      "header",
      {},
      h("div", { class: "about" }, h("h1", {}, repertoire.name), h("small", {}, repertoire.about)),
      button("More", () => showMenu(repertoire), { icon: "more", class: "bare quiet" }),
    ),
    h("nav", { class: "tabs", "aria-label": "Views of the repertoire" }, tabs),
  );
  const element = h("div", { class: "repertoire" }, bar, view.element);
  return { ...view, title: repertoire.name, element };
}
