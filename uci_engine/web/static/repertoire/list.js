// The person's repertoires: making, importing, renaming and deleting them.

import { counted, h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";
import { go } from "../router.js";
import { ask, catalogue, Refusal, session } from "../server.js";
import { button, confirm, dialog, field, form, icon, select, submit, toast } from "../widgets.js";

/** @returns {Promise<Page>} */
export async function openList() {
  /** @type {[Game[], {listed: ListedRepertoire[], deleted: {id: number, name: string}[]}]} */
  const [games, { listed, deleted }] = await Promise.all([catalogue(), ask("GET", "repertoires")]);

  /** @param {ListedRepertoire} repertoire */
  function row({ id, name, game, about, moves, due, new: fresh }) {
    const scene = games.find((it) => it.name === game.split(":")[0])?.scene;
    const waiting = due ? `${due} due` : `${fresh} new`;
    return h(
      "li",
      {},
      h(
        "a",
        { href: `/repertoire/${id}` },
        h("span", { class: "art" }, scene && picture(scene)),
        h(
          "span",
          { class: "about" },
          h("b", {}, name),
          h("small", {}, `${about} · ${counted(moves, "move")}`),
        ),
      ),
      due + fresh > 0 &&
        button(`Drill ${waiting}`, `/repertoire/${id}/drill`, { class: due ? "primary" : "" }),
    );
  }

  /** @param {{id: number, name: string}} repertoire */
  function deletedRow({ id, name }) {
    const erase = () =>
      confirm("Delete this repertoire for good?", "Delete for good", () => act(id, "erase"));
    return h(
      "li",
      {},
      h("span", { class: "about" }, h("b", {}, name)),
      button(`Bring back ${name}`, () => act(id, "restore"), { icon: "undo", class: "bare quiet" }),
      button(`Delete ${name} for good`, erase, { icon: "bin", class: "bare quiet" }),
    );
  }

  const nothing = h(
    "div",
    { class: "empty" },
    icon("tree"),
    h(
      "p",
      {},
      "A repertoire is the opening moves that you mean to play, in any game. Build one on the board, or import a PGN with variations. Then drill it, check it, and see where your games left it.",
    ),
  );
  const element = h(
    "div",
    { class: "page narrow repertoire" },
    h(
      "header",
      {},
      h("h1", {}, "Repertoires"),
      h(
        "div",
        { class: "row" },
        button("Import", () => askForFile(), { icon: "upload" }),
        button("New", askForNew, { icon: "pencil", class: "primary" }),
      ),
    ),
    listed.length ? h("ul", { class: "list" }, listed.map(row)) : nothing,
    deleted.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Deleted repertoires"),
        h("ul", { class: "list" }, deleted.map(deletedRow)),
      ),
  );
  return { title: "Repertoires", element };
}

/** @param {ListedRepertoire} repertoire */
export function showMenu({ id, name }) {
  const remove = async () => {
    await ask("DELETE", `repertoires/${id}`);
    go("/repertoire");
    toast("It is under Deleted repertoires.", () => act(id, "restore"));
  };
  const rename = () => {
    const input = h("input", { value: name, required: true, maxlength: 80, autofocus: true });
    const send = () =>
      ask("PATCH", `repertoires/${id}`, { name: input.value }).then(() => go(location.href));
    dialog("Rename", form({ class: "stack" }, send, field("Name", input), submit("Rename")));
  };
  const address = `/api/repertoires/${id}/download`;
  dialog(
    name,
    h(
      "div",
      { class: "menu" },
      button("Import more lines", () => askForFile(id), { icon: "upload", class: "quiet" }),
      button("Download", address, { icon: "download", class: "quiet", download: true }),
      button("Rename", rename, { icon: "pencil", class: "quiet" }),
      button("Delete", remove, { icon: "bin", class: "quiet" }),
    ),
  );
}

/** @param {number} id @param {string} action */
async function act(id, action) {
  await ask("POST", `repertoires/${id}/${action}`);
  go("/repertoire");
}

/** The fields for a name, a game and a side. @param {boolean} isImport A file may tell all three. */
async function choices(isImport) {
  const games = await catalogue();
  /** @type {Pair<string>[]} */
  const unknown = isImport ? [["", "Work it out"]] : [];
  const name = h("input", { maxlength: 80, placeholder: "Optional" });
  const side = select([], "");
  const nameSides = () => {
    const roles = games.find((it) => it.name === game.value)?.roles;
    const words = roles ?? ["First, as White in chess", "Second, as Black in chess"];
    const sides = words.map((role, n) => /** @type {Pair<string>} */ ([`${n}`, role]));
    const chosen = Math.max(0, side.selectedIndex);
    side.replaceChildren(...select([...unknown, ...sides], "").children);
    side.selectedIndex = Math.min(chosen, side.length - 1);
  };
  const titles = games.map((it) => /** @type {Pair<string>} */ ([it.name, it.title]));
  const game = select([...unknown, ...titles], "", { change: nameSides });
  nameSides();
  const values = () => ({
    name: name.value,
    game: session.settings.specs[game.value] ?? game.value,
    ...(side.value && { side: Number(side.value) }),
  });
  return { fields: [field("Game", game), field("Your side", side), field("Name", name)], values };
}

async function askForNew() {
  const { fields, values } = await choices(false);
  const create = submit("Start building");
  const send = once(create, async () =>
    go(`/repertoire/${(await ask("POST", "repertoires", values())).id}`),
  );
  dialog("A new repertoire", form({ class: "stack" }, send, fields, create));
}

/** @param {number} [into] The repertoire to add to. */
async function askForFile(into) {
  const { fields, values } = await choices(true);
  const chooser = h("input", { type: "file" });
  const text = h("textarea", { rows: 4, spellcheck: "false" });
  const start = submit("Import");
  const send = once(start, async () => {
    const file = chooser.files?.[0] ?? new File([text.value], "the pasted text");
    const most = session.limits.upload_bytes;
    if (!file.size) throw new Refusal("Choose a file, or paste some moves.");
    if (file.size > most) throw new Refusal(`That is too large: the limit is ${most / 1e6} MB.`);
    const wishes = Object.entries({ file: file.name, ...(into ? { into } : values()) });
    const query = new URLSearchParams(wishes.map(([key, value]) => [key, `${value}`]));
    const { id, added, faults } = await ask("POST", `repertoires/import?${query}`, file);
    go(`/repertoire/${id}`);
    const news = `Added ${counted(added, "move")}.`;
    if (!faults.length) return toast(news);
    const items = faults.map((/** @type {string} */ fault) => h("li", {}, fault));
    dialog("Notes on the file", h("p", {}, news), h("ul", { class: "faults" }, items));
  });
  const element = form(
    { class: "stack" },
    send,
    field("Choose a file", chooser, "A PGN with variations, such as a lichess study."),
    field("Or paste its text", text),
    into ? [] : fields,
    start,
  );
  // Anywhere else, a file that is dropped goes to the library of games.
  element.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    chooser.files = event.dataTransfer.files;
  });
  dialog(into ? "Import more lines" : "Import a repertoire", element);
}

/** A second press would make a second repertoire. @param {HTMLButtonElement} control @param {() => Promise<unknown>} send */
function once(control, send) {
  return () => {
    control.disabled = true;
    return send().finally(() => control.removeAttribute("disabled"));
  };
}
