// Bringing games in: pasted, chosen or dropped.

import { h } from "../dom.js";
import { go } from "../router.js";
import { ask, catalogue, Refusal, session } from "../server.js";
import { button, dialog, field, form, select, sentence, submit, toast } from "../widgets.js";

/** @typedef {{text: string, added: number, duplicates: number, first: number[], is_whole: boolean, faults: string[]}} Imported */

/** @param {File[] | string} games @param {string} assumed The game of any record that names none. */
export async function importGames(games, assumed = "") {
  const files = typeof games === "string" ? [new File([games], "the pasted text")] : games;
  const most = session.limits.upload_bytes;
  if (files.some(({ size }) => size > most))
    throw new Refusal(`That is too large: the limit is ${most / 1e6} MB.`);
  const query = (/** @type {File} */ { name }) => new URLSearchParams({ name, game: assumed });
  await importEach(files.map((file) => [file.name, `library?${query(file)}`, file]));
}

/** Closing the dialog, or leaving the page, stops it. @param {[string, string, unknown][]} requests Each one's name, path and body. */
async function importEach(requests) {
  const stopper = new AbortController();
  const wait = dialog(
    "Importing",
    h(
      "div",
      { class: "empty", role: "status" },
      h("i", { class: "spinner" }),
      h("p", {}, "Reading the games…"),
    ),
    button("Stop", () => {}),
  );
  wait.addEventListener("close", () => stopper.abort());
  /** @type {Imported[]} */
  const results = [];
  for (const [name, path, body] of requests) {
    /** @type {Imported} */
    const result = await ask("POST", path, body, { signal: stopper.signal }).catch((error) => ({
      text: sentence(error.message),
      first: [],
      faults: [],
    }));
    if (stopper.signal.aborted) {
      if (location.pathname === "/library") go(location.href);
      return toast("The import was stopped. Any games that had been read are in the library.");
    }
    results.push(requests.length > 1 ? { ...result, text: `${name}: ${result.text}` } : result);
  }
  wait.close();
  report(results);
}

export async function askForGames() {
  const games = await catalogue();
  const text = h("textarea", { rows: 7, required: true, spellcheck: "false" });
  const assumed = select(
    [
      ["", "Work it out"],
      ...games.map(({ name, title }) => /** @type {Pair<string>} */ ([name, title])),
    ],
    "",
  );
  const chooser = h("input", {
    type: "file",
    multiple: true,
    change: () => importGames([...(chooser.files ?? [])], assumed.value),
  });
  const path = h("input", { required: true });
  const openPath = () =>
    importEach([[path.value, `library/open?game=${assumed.value}`, { path: path.value }]]);
  dialog(
    "Import games",
    form(
      { class: "stack" },
      () => importGames(text.value, assumed.value),
      field(
        "Choose a file",
        chooser,
        `PGN, PDN or a list of moves, up to ${session.limits.upload_bytes / 1e6} MB. You can also drop it on any page.`,
      ),
      field("Or paste games or a position", text),
      field("Game", assumed),
      submit("Import"),
    ),
    session.trusted &&
      form({ class: "row" }, openPath, field("Or a file on the host", path), submit("Open")),
  );
}

/** @param {Imported[]} results */
function report(results) {
  const [{ added, duplicates, first }] = results;
  const isWhole = results.every((each) => each.is_whole);
  const isOne = isWhole && results.length === 1 && added + duplicates === 1;
  if (results.some((each) => each.first.length)) go(isOne ? `/game/${first[0]}` : "/library");
  if (isWhole) return toast(results.map(({ text }) => text).join(" "));
  const faults = results.flatMap((each) => each.faults).map((fault) => h("li", {}, fault));
  dialog(
    "Not everything was imported",
    results.map(({ text }) => h("p", {}, text)),
    faults.length > 0 && h("ul", { class: "faults" }, faults),
    button("All right", () => {}, { class: "primary" }),
  );
}
