// What the views of a repertoire have in common.

import { h } from "../../../drawing/dom.js";

/** @typedef {{start: string | null, moves: string[]}} Way A line of play to a position. */
/** @typedef {(repertoire: ListedRepertoire, game: Game, query: URLSearchParams) => Promise<Omit<Page, "title">>} View */

/** @type {Promise<unknown> | undefined} */
let loading;

/** The stylesheet is fetched when it is first needed. */
export function styled() {
  loading ??= new Promise((done) => {
    const href = "/static/repertoire/style.css";
    document.head.append(h("link", { rel: "stylesheet", href, load: done, error: done }));
  });
  return loading;
}

/** @param {number} id @param {Way} way @param {string} tab */
export function addressOf(id, { start, moves }, tab = "") {
  const query = new URLSearchParams({
    ...(start && { start }),
    ...(moves.length > 0 && { moves: moves.join(" ") }),
  });
  return `/repertoire/${id}${tab && `/${tab}`}${query.size ? `?${query}` : ""}`;
}

/** @param {URLSearchParams} query @returns {Way | undefined} */
export function wayIn(query) {
  const [start, moves] = [query.get("start"), query.get("moves")];
  return start || moves ? { start, moves: moves?.split(" ") ?? [] } : undefined;
}

/** @param {string[]} moves @param {string[]} first */
export function beginsWith(moves, first) {
  return first.every((move, n) => move === moves[n]);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
