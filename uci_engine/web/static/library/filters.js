// Choosing which games are meant, and showing what has been chosen.

import { h } from "../../../drawing/dom.js";
import { session } from "../server.js";
import { button, dialog, field, form, select, submit } from "../widgets.js";
import { changed, collectionChoices, collectionSizes, collectionTitle } from "./shared.js";

/** @typedef {(query: URLSearchParams) => Promise<unknown>} Apply It fails if the server refuses the filter. */

/** Each with its label and an example. @type {Record<string, Pair<string>>} */
const FIELDS = {
  player: ["Player", "A surname"],
  side: ["Side", ""],
  opponent: ["Opponent", ""],
  result: ["Result", ""],
  since: ["From", "2024-03"],
  until: ["Until", "2025"],
  rating: ["Mean rating", "1800-2200"],
  collection: ["Collection", ""],
  position: ["Position", "A FEN, in chess"],
  moves: ["Moves", "1. e4 c5"],
  material: ["Material", "KRP v KR"],
  tag: ["Tag", "ECO=B90"],
};
/** @type {Pair<string>[]} */
const RESULTS = [
  ["", "Any"],
  ["win", "The player won"],
  ["loss", "The player lost"],
  ["draw", "Drawn"],
  ["1-0", "1–0"],
  ["0-1", "0–1"],
  ["*", "None"],
];

/** @param {Pair<string>} [roles] @returns {Record<string, Pair<string>[]>} */
function choicesFor([first, second] = ["Moved first", "Moved second"]) {
  return {
    result: RESULTS,
    side: [
      ["", "Either"],
      ["first", first],
      ["second", second],
    ],
  };
}

/**
 * It stays open until the filter has been taken, so that a slip costs nothing.
 * @param {URLSearchParams} query @param {string[]} names @param {Apply} apply @param {Pair<string>} [roles]
 */
export async function editFilters(query, names, apply, roles) {
  const choices = choicesFor(roles);
  if (names.includes("collection")) choices.collection = collectionChoices(await collectionSizes());
  const controls = names.map((name) => {
    const value = query.get(name) ?? "";
    if (choices[name]) return select(choices[name], value);
    const list = ["player", "opponent"].includes(name) && "own-name";
    return h("input", { value, list, placeholder: FIELDS[name][1], autocapitalize: "off" });
  });
  const send = async () => {
    const values = Object.fromEntries(names.map((name, n) => [name, controls[n].value.trim()]));
    await apply(changed(query, values));
    box.close();
  };
  const fields = names.map((name, n) => field(FIELDS[name][0], controls[n]));
  const box = dialog(
    "Filter the games",
    form(
      { class: "stack" },
      send,
      h("div", { class: "row wrapping" }, fields),
      h("datalist", { id: "own-name" }, h("option", { value: session.settings.name })),
      submit("Apply"),
    ),
  );
}

/** A button for each filter, which takes it away. @param {URLSearchParams} query @param {string[]} names @param {Apply} apply @param {Pair<string>} [roles] */
export function filterChips(query, names, apply, roles) {
  const choices = choicesFor(roles);
  const chips = names.map((name) => {
    const value = query.get(name);
    if (!value) return null;
    const words = choices[name]?.find(([choice]) => choice === value)?.[1] ?? value;
    const text = `${FIELDS[name][0]}: ${name === "collection" ? collectionTitle(value) : words}`;
    const props = { "aria-label": `Remove the filter ${text}`, title: text };
    return button(text, () => apply(changed(query, { [name]: "" })), { icon: "close", ...props });
  });
  return chips.some(Boolean) && h("div", { class: "filter-chips" }, chips);
}
