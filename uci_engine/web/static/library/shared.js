// What the library's views have in common. A filter is the query of an address.

import { h } from "../../../drawing/dom.js";
import { ask, Refusal } from "../server.js";

export const MINE = "mine";
/** The filters that say whose games are meant, and not what happened in them. */
export const PEOPLE = [
  "player",
  "side",
  "opponent",
  "result",
  "since",
  "until",
  "rating",
  "collection",
];
export const CONTENTS = ["position", "moves", "material", "tag"];

/** @type {Promise<unknown> | undefined} */
let loading;

/** The stylesheet is fetched when it is first needed. */
export function styled() {
  loading ??= new Promise((done) => {
    const href = "/static/library/style.css";
    document.head.append(h("link", { rel: "stylesheet", href, load: done, error: done }));
  });
  return loading;
}

/** @param {URLSearchParams} query @param {string[]} names */
export function only(query, names) {
  return new URLSearchParams([...query].filter(([name]) => names.includes(name)));
}

/** An empty value takes its name away. @param {URLSearchParams} query @param {Record<string, string>} changes */
export function changed(query, changes) {
  const all = Object.entries({ ...Object.fromEntries(query), ...changes });
  return new URLSearchParams(all.filter(([, value]) => value));
}

/** They last as long as the tab does. */
export function explorersFilters() {
  return new URLSearchParams(sessionStorage.getItem("explorer's filters") ?? "");
}

/** @param {URLSearchParams} query */
export function keepExplorersFilters(query) {
  sessionStorage.setItem("explorer's filters", `${query}`);
}

/** @returns {Promise<[string, number][]>} */
export function collectionSizes() {
  return ask("GET", "library/collections");
}

/** @param {[string, number][]} sizes @returns {Pair<string>[]} */
export function collectionChoices(sizes) {
  /** @type {Pair<string>[]} */
  const named = sizes.map(([name, size]) => [name, `${collectionTitle(name)} (${number(size)})`]);
  return [...named, ["", "All collections"]];
}

/** @param {string} name */
export function collectionTitle(name) {
  return name === MINE ? "My games" : name;
}

/** As `ask`, for an answer that is not JSON. @param {string} path @param {RequestInit} options */
export async function fetched(path, options = {}) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal("The server cannot be reached.");
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en");
}

/** @param {Entry} entry */
export function dateOf({ date }) {
  return date.replace(/\.?\?+/g, "").replaceAll(".", "-");
}

/** @param {Entry} entry */
export function resultOf({ result }) {
  return result.replaceAll("1/2", "½").replace("-", "–").replace("*", "");
}

/** With the pairing's word for a player who has no name. @param {Entry} entry */
export function namesOf({ players: [first, second], pairing }) {
  const [stand, ...rest] = pairing.split(" – ");
  return rest.length ? [first || stand, second || rest[rest.length - 1]] : [pairing, ""];
}

/** With a position, the game opens where it had that. @param {Entry} entry @param {URLSearchParams} query */
export function addressOf({ id, game }, query) {
  const place = only(query, ["position", "moves"]);
  return place.size ? `/library/game/${id}?${changed(place, { game })}` : `/game/${id}`;
}
