// What the record says of a game: its title, event and date, its opening, and editing its tags.

import { cube } from "../../../drawing/cube.js";
import { h, Region } from "../../../drawing/dom.js";
import { gameOf } from "../server.js";
import { button, dialog, field, form, submit } from "../widgets.js";

/** @import { Sitting } from "./sitting.js" */

const USUAL_TAGS = ["White", "Black", "WhiteElo", "BlackElo", "Event", "Site", "Date", "Round"];
const LONGEST_TAG = 255;

export class Facts {
  #heading = new Region("heading");
  #cube = new Region("solid");
  #opening = new Region("opening");
  beside = [this.#heading.element, this.#cube.element];
  element = this.#opening.element;
  /** @type {Scene | undefined} */
  #scene;
  #scenes = 0;
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const sitting = this.#sitting;
    const { title, tags, opening, scene, last, clocks } = sitting.state;
    const mayEdit = sitting.owns("retag") && !sitting.isContested;
    this.#heading.update([title, tags, mayEdit], () => [
      h(
        "header",
        {},
        h("h1", {}, title),
        button("Rules", () => showRules(sitting), { icon: "help", class: "quiet" }),
      ),
      h(
        "div",
        { class: "facts" },
        h("p", {}, factsIn(tags, clocks?.control).join(" · ")),
        mayEdit &&
          button("Edit the tags", () => editTags(sitting), { icon: "pencil", class: "bare quiet" }),
      ),
    ]);
    this.#opening.update(opening, () => opening && h("p", { title: opening }, opening));
    this.#scenes += Number(scene !== this.#scene);
    this.#scene = scene;
    this.#cube.update(this.#scenes, () => scene.thin_columns.length > 0 && cube(scene, last));
  }
}

/** @param {Record<string, string>} tags @param {string} [clock] */
function factsIn(tags, clock) {
  const known = (/** @type {string} */ name) =>
    /[^?.\s-]/.test(tags[name] ?? "") ? tags[name] : "";
  const [, seconds, added = 0] = /^(\d+)(?:\+([\d.]+))?$/.exec(clock ?? known("TimeControl")) ?? [];
  return [
    known("Event"),
    known("Round") && `round ${tags.Round}`,
    known("Site"),
    dateText(known("Date") || known("UTCDate")),
    seconds && `${Number((Number(seconds) / 60).toFixed(2))}+${added}`,
  ].filter(Boolean);
}

/** A file may know only the year, or the month too. @param {string} tag */
function dateText(tag) {
  const [, year, month, day] = /^(\d{4})(?:\D(\d\d?)(?:\D(\d\d?))?)?/.exec(tag) ?? [];
  if (!year) return tag;
  return new Date(Number(year), Number(month ?? 1) - 1, Number(day ?? 1)).toLocaleDateString(
    "en-GB",
    {
      year: "numeric",
      month: month ? "long" : undefined,
      day: day ? "numeric" : undefined,
    },
  );
}

/** Over the game, which goes on behind it. @param {Sitting} sitting */
export async function showRules({ state }) {
  const { title, rules } = await gameOf(state.game);
  const items = rules.map((rule) => h("li", {}, rule));
  dialog(
    `How to play ${title}`,
    h("ul", { class: "rules" }, items),
    button("Back to the game", () => {}, { class: "primary" }),
  );
}

/** It stays open until the server has taken the changes, so that a refusal loses none. @param {Sitting} sitting */
export function editTags(sitting) {
  const { tags } = sitting.state;
  const names = [...new Set([...USUAL_TAGS, ...Object.keys(tags)])];
  const inputs = names.map((name) => h("input", { value: tags[name], maxlength: LONGEST_TAG }));
  const [newName, newValue] = [0, 1].map(() => h("input", { maxlength: LONGEST_TAG }));
  const save = async () => {
    const edited = inputs.map((input, n) => ({ name: names[n], input }));
    const changes = edited.filter(({ input }) => input.value !== input.defaultValue);
    if (newName.value || newValue.value)
      changes.push({ name: newName.value.trim(), input: newValue });
    const wanted = Object.fromEntries(changes.map(({ name, input }) => [name, input.value]));
    if (await sitting.request("retag", { tags: wanted })) box.close();
  };
  const fields = names.map((name, n) => field(name.replace(/(?<=.)Elo$/, "’s rating"), inputs[n]));
  const box = dialog(
    "Tags",
    form(
      { class: "stack" },
      save,
      h("div", { class: "row wrapping" }, fields),
      h("div", { class: "row" }, field("Another tag", newName), field("Its value", newValue)),
      submit("Save"),
    ),
  );
}
