// What is wrong with a repertoire, and where the person's games left it.

import { counted, fill, h } from "../../../drawing/dom.js";
import { gradeSign } from "../game/grades.js";
import { beat } from "../pages/timing.js";
import { go, note } from "../router.js";
import { ask, session } from "../server.js";
import { button, field, sentence } from "../widgets.js";
import { addressOf, percent } from "./shared.js";

/** @import { Child } from "../../../drawing/dom.js" */
/** @import { View, Way } from "./shared.js" */
/** @template Row @typedef {{total: number, rows: (Row & {line: Way, text: string})[]}} Rows */
/** @typedef {{games: number, score: number | null}} Tally */
/** @typedef {Rows<{grade: string, verdict: string}> & {moves: number, unchecked: number}} Checked */
/** @typedef {Rows<{games: number, share: number, is_listed: boolean}>} Gaps */
/** @typedef {Rows<Tally & {prepared: string, latest: Entry[]}> & Tally & {heading: string}} Exits */

/** @type {View} */
export async function openCheck({ id }) {
  const stopper = new AbortController();
  const { signal } = stopper;
  const [progress, unsound, gaps] = [h("div", { role: "status" }), h("div"), h("div")];
  const again = () => ask("DELETE", `repertoires/${id}/check`).then(() => go(location.href));

  async function check() {
    let drawn = "";
    while (!signal.aborted) {
      /** @type {Checked | undefined} */
      const found = await ask("POST", `repertoires/${id}/check`).catch(async (error) => {
        if (!error.isPassing) throw error;
        fill(progress, faint(`${error.message} The check goes on when there is room.`));
        await beat();
      });
      if (!found) continue;
      const { moves, unchecked, total } = found;
      // A row that is drawn again would lose the tap that is on its way.
      if (drawn !== `${total}`)
        fill(
          unsound,
          list(id, found, ({ grade, verdict }) =>
            h("small", { class: "fault" }, gradeSign(grade), verdict),
          ),
        );
      drawn = `${total}`;
      if (!unchecked) {
        const text = `${counted(moves, "move")} checked: ${total || "none"} unsound.`;
        const redo = button("Check again", again, { class: "quiet" });
        return void fill(progress, h("div", { class: "ends" }, faint(text), moves > 0 && redo));
      }
      const bar = h("progress", { value: moves - unchecked, max: moves });
      fill(progress, h("label", {}, `Checking move ${moves - unchecked + 1} of ${moves}…`, bar));
    }
  }

  async function findGaps() {
    /** @type {Gaps} */
    const found = await ask("GET", `repertoires/${id}/gaps`, undefined, { signal });
    const none =
      "None. A reply counts if the library has it in at least two games, and in one game in twenty from its position. The more games you import, the more this finds.";
    const facts = (/** @type {Gaps["rows"][0]} */ { games, share, is_listed }) =>
      h(
        "small",
        {},
        `${counted(games, "game")}, ${percent(share)} of those that get there.`,
        is_listed && " You have this reply, but no answer to it.",
      );
    fill(gaps, list(id, found, facts) || faint(none));
  }

  fill(progress, faint("Checking…"));
  fill(gaps, faint("Looking through the library…"));
  check().catch((error) => fill(progress, faint(sentence(error.message))));
  findGaps().catch((error) => fill(gaps, faint(sentence(error.message))));
  const element = h(
    "div",
    { class: "page narrow" },
    h("h2", {}, "Unsound moves"),
    progress,
    unsound,
    h("h2", {}, "Common replies that are not covered"),
    gaps,
  );
  return { element, close: () => stopper.abort() };
}

/** @type {View} */
export async function openGames({ id, side }, game, query) {
  let stopper = new AbortController();
  const [since, until] = ["since", "until"].map((name) =>
    h("input", { type: "date", value: query.get(name), change: refresh }),
  );
  const groups = h("div", { class: "stack" });

  async function refresh() {
    stopper.abort();
    stopper = new AbortController();
    const { signal } = stopper;
    const dates = new URLSearchParams({ since: since.value, until: until.value });
    if (groups.isConnected) note(`${location.pathname}?${dates}`);
    fill(groups, faint("Looking through your games…"));
    try {
      /** @type {{groups: Exits[]}} */
      const found = await ask("GET", `repertoires/${id}/season?${dates}`, undefined, { signal });
      const none = `You have no finished game as ${game.roles[side]}${since.value || until.value ? " between these dates" : ""}.`;
      fill(groups, found.groups.length ? found.groups.flatMap(group) : faint(none));
    } catch (error) {
      if (!signal.aborted) fill(groups, faint(sentence(/** @type {Error} */ (error).message)));
    }
  }

  /** @param {Exits} exits */
  function group(exits) {
    const rows = list(
      id,
      exits,
      (exit) =>
        h("small", {}, `${tally(exit)}.`, exit.prepared && ` The repertoire has ${exit.prepared}.`),
      ({ latest }) => h("div", { class: "sources" }, latest.map(source)),
    );
    return [h("div", { class: "ends" }, h("h2", {}, exits.heading), faint(tally(exits))), rows];
  }

  refresh();
  const element = h(
    "div",
    { class: "page narrow" },
    h("div", { class: "row" }, field("From", since), field("To", until)),
    !session.settings.name &&
      faint("An imported game counts as yours if it bears the name in Settings."),
    groups,
  );
  return { element, close: () => stopper.abort() };
}

/**
 * Each row leads to its position on the board.
 * @template Row
 * @param {number} id @param {Rows<Row>} found
 * @param {(row: Rows<Row>["rows"][0]) => Child} facts @param {(row: Row) => Child} [extra]
 */
function list(id, { total, rows }, facts, extra) {
  const items = rows.map((row) =>
    h(
      "li",
      {},
      h("a", { href: addressOf(id, row.line) }, h("b", {}, row.text || "The start"), facts(row)),
      extra?.(row),
    ),
  );
  const more = total > rows.length && h("li", {}, faint(`And ${total - rows.length} more.`));
  return total > 0 && h("ul", { class: "list findings" }, items, more);
}

/** @param {Entry} entry */
function source({ id, pairing, date, result }) {
  const facts = [pairing, date.replace(/\.?\?+/g, "").replaceAll(".", "-"), result];
  return h("a", { href: `/game/${id}` }, facts.filter(Boolean).join(" · "));
}

/** @param {Tally} tally */
function tally({ games, score }) {
  return counted(games, "game") + (score === null ? "" : `, scoring ${percent(score)}`);
}

/** @param {string} text */
function faint(text) {
  return h("p", { class: "faint" }, text);
}
