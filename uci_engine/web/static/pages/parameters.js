// A game's parameters, in plain words.

import { h } from "../../../drawing/dom.js";
import { field, select } from "../widgets.js";

/**
 * @param {Game} game @param {string} spec The values to begin with. @param {() => unknown} changed
 * @returns {{element: HTMLElement, spec(): string}}
 */
export function parameterFields(game, spec, changed = () => {}) {
  const given = Object.fromEntries(
    (spec.split(":")[1] ?? "").split(",").map((item) => item.split("=")),
  );
  const inputs = game.parameters.map(({ name, choices, default: usual }) => {
    const value = given[name] ?? usual;
    if (!choices.length) return h("input", { value, change: changed });
    return select(usual ? choices : [["", "The usual"], ...choices], value, { change: changed });
  });
  const fields = game.parameters.map(({ label, meaning, choices }, n) =>
    field(label, inputs[n], choices.length ? "" : meaning),
  );
  return {
    element: h("div", { class: "row wrapping", hidden: !fields.length }, fields),
    spec() {
      const values = game.parameters.map(({ name, default: usual }, n) => ({
        name,
        usual,
        // A comma would end the parameter.
        value: inputs[n].value.replaceAll(",", " ").trim(),
      }));
      const listed = values
        .filter(({ value, usual }) => value && value !== usual)
        .map(({ name, value }) => `${name}=${value}`);
      return listed.length ? `${game.name}:${listed.join(",")}` : game.name;
    },
  };
}

/** The game that an address such as /new/nim:piles=3-4-5 names. @param {URL} url */
export function specIn({ pathname }) {
  return new URLSearchParams(`spec=${pathname.split("/")[2] ?? ""}`).get("spec") ?? "";
}
