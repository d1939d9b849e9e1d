// Naming and choosing who plays.

import { h } from "../../drawing/dom.js";
import { session } from "./server.js";
import { field, select } from "./widgets.js";

/** @type {Seat} */
export const HUMAN = { kind: "human", name: "" };

const LEVEL_WORDS = ["just learning", "easy", "medium", "hard", "very hard", "full strength"];
const USUAL_RATING = "1200";

/** @param {Seat} seat */
export function titleOf({ kind, name }) {
  return kind === "human" || kind === "engine" ? name : `Zermelo ${name}`;
}

/** @param {Seat} seat */
export function keyOf({ kind, name }) {
  return `${kind} ${kind === "adaptive" ? "" : name}`;
}

/** @param {string} key @returns {Seat} */
export function seatOf(key) {
  const [kind, ...name] = key.split(" ");
  return { kind: /** @type {Seat["kind"]} */ (kind), name: name.join(" ") };
}

/** The keys of Zermelo's levels, and their words. @returns {Pair<string>[]} */
export function levels() {
  return session.levels.map((name, step) => [
    `level ${name}`,
    `${name}: ${LEVEL_WORDS[step] ?? ""}`,
  ]);
}

/** @param {Game} game @returns {Pair<string>[]} */
export function listedEngines(game) {
  return game.takes_engines ? session.engines.map((name) => [`engine ${name}`, name]) : [];
}

/** @type {Pair<string>} */
export const ADAPTIVE = ["adaptive ", "As strong as you are"];

/**
 * @param {string} label @param {Game} game @param {Seat} seat
 * @returns {{element: HTMLElement, seat(): Seat, show(isShown: boolean): void}}
 */
export function enginePicker(label, game, seat, { adaptive = true } = {}) {
  const isRated = seat.kind === "rating";
  /** @type {Pair<string>[]} */
  const choices = [
    ...levels(),
    ...(adaptive ? [ADAPTIVE] : []),
    ["rating ", "A rating of your choice"],
    ...listedEngines(game),
  ];
  const kind = select(choices, isRated ? "rating " : keyOf(seat));
  const [min, max] = session.ratings;
  const rating = h("input", {
    type: "number",
    min,
    max,
    required: true,
    value: isRated ? seat.name : USUAL_RATING,
  });
  const ratingField = field("Rating", rating);
  const element = h("div", { class: "row" }, field(label, kind), ratingField);
  // A field that is out of sight is disabled, or its fault would stop the form without a word.
  const reveal = () => {
    ratingField.hidden = rating.disabled = Boolean(element.hidden) || kind.value !== "rating ";
  };
  kind.addEventListener("change", reveal);
  reveal();
  return {
    element,
    show(isShown) {
      element.hidden = !isShown;
      reveal();
    },
    seat: () => seatOf(kind.value + (rating.disabled ? "" : rating.valueAsNumber)),
  };
}
