// Bringing games in: pasted, chosen or dropped.

import { h } from "../../../drawing/dom.js";
import { collectionSizes } from "../library/shared.js";
import { go } from "../router.js";
import { ask, catalogue, Refusal, session } from "../server.js";
import { button, dialog, field, form, select, sentence, submit, toast } from "../widgets.js";

/** @typedef {{text: string, added: number, duplicates: number, first: number[], collections: string[], is_whole: boolean, faults: string[], doubts: string[], encodings: Pair<string>[]}} Imported */
/** @typedef {[string, string, unknown]} Upload Its name, path and body. */

/** @param {File[] | string} games @param {Record<string, string>} choices The `game` of any record that names none, and the `collection`. */
export async function importGames(games, choices = {}) {
  const files = typeof games === "string" ? [new File([games], "the pasted text")] : games;
  const most = session.limits.upload_bytes;
  if (files.some(({ size }) => size > most))
    throw new Refusal(`That is too large: the limit is ${most / 1e6} MB.`);
  const query = (/** @type {File} */ { name }) => new URLSearchParams({ name, ...choices });
  await importEach(files.map((file) => [file.name, `library?${query(file)}`, file]));
}

/** Closing the dialog, or leaving the page, stops it. @param {Upload[]} requests */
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
      collections: [],
      faults: [],
      doubts: [],
    }));
    if (stopper.signal.aborted) {
      if (location.pathname === "/library") go(location.href);
      return toast("The import was stopped. Any games that had been read are in the library.");
    }
    results.push(requests.length > 1 ? { ...result, text: `${name}: ${result.text}` } : result);
  }
  wait.close();
  report(results, requests);
}

export async function askForGames() {
  const [games, sizes] = await Promise.all([catalogue(), collectionSizes()]);
  const text = h("textarea", { rows: 7, required: true, spellcheck: "false" });
  const assumed = select(
    [
      ["", "Work it out"],
      ...games.map(({ name, title }) => /** @type {Pair<string>} */ ([name, title])),
    ],
    "",
  );
  const names = sizes.map(([value]) => h("option", { value }));
  const collection = h("input", { list: "collections", placeholder: "Work it out", maxlength: 60 });
  const choices = () => ({ game: assumed.value, collection: collection.value });
  const chooser = h("input", {
    type: "file",
    multiple: true,
    change: () => importGames([...(chooser.files ?? [])], choices()),
  });
  const path = h("input", { required: true });
  const openPath = () =>
    importEach([
      [path.value, `library/open?${new URLSearchParams(choices())}`, { path: path.value }],
    ]);
  dialog(
    "Import games",
    form(
      { class: "stack" },
      () => importGames(text.value, choices()),
      h("div", { class: "row" }, field("Game", assumed), field("Collection", collection)),
      h("datalist", { id: "collections" }, names),
      field(
        "Choose a file",
        chooser,
        `PGN, PDN or a list of moves, up to ${session.limits.upload_bytes / 1e6} MB. You can also drop it on any page.`,
      ),
      field("Or paste games or a position", text),
      submit("Import"),
    ),
    session.trusted &&
      form({ class: "row" }, openPath, field("Or a file on the host", path), submit("Open")),
  );
}

/** @param {Imported[]} results @param {Upload[]} requests */
function report(results, requests) {
  const [{ added, duplicates, first }] = results;
  const isWhole = results.every((each) => each.is_whole);
  const isSure = results.every((each) => !each.doubts.length);
  const isOne = isWhole && isSure && results.length === 1 && added + duplicates === 1;
  const [collection] = results.flatMap((each) => each.collections);
  const list = `/library${collection ? `?${new URLSearchParams({ collection, sort: "added" })}` : ""}`;
  if (results.some((each) => each.first.length)) go(isOne ? `/game/${first[0]}` : list);
  if (isWhole && isSure) return toast(results.map(({ text }) => text).join(" "));
  const faults = results.flatMap((each) => each.faults).map((fault) => h("li", {}, fault));
  dialog(
    isWhole ? "Are the names right?" : "Not everything was imported",
    results.map(({ text }) => h("p", {}, text)),
    faults.length > 0 && h("ul", { class: "faults" }, faults),
    results.flatMap((each, n) => (each.doubts.length ? offerEncodings(each, requests[n]) : [])),
    button("All right", () => {}, { class: "primary" }),
  );
}

/** @param {Imported} result @param {Upload} request */
function offerEncodings({ doubts, encodings }, [name, path, body]) {
  const chosen = select(
    encodings.map(([encoding, script]) => [encoding, `${script} (${encoding})`]),
    "",
  );
  const again = submit("Read it again");
  const readAgain = () => {
    again.closest("dialog")?.close();
    importEach([[name, `${path}&encoding=${chosen.value}`, body]]);
  };
  return form(
    { class: "stack" },
    readAgain,
    doubts.map((doubt) => h("p", {}, doubt)),
    field("If that is wrong, its alphabet is", chosen),
    again,
  );
}
