// The frame round every view. A view's code is fetched when it is first opened.

import { fill } from "../../drawing/dom.js";
import { applyTheme } from "./preferences.js";
import { start } from "./router.js";
import { Refusal } from "./server.js";
import { button, toast } from "./widgets.js";

/** @type {[string, string, import("./widgets.js").Icon][]} */
const SECTIONS = [
  ["Play", "/", "play"],
  ["Library", "/library", "library"],
  ["Puzzles", "/puzzles", "puzzle"],
  ["Repertoire", "/repertoire", "tree"],
  ["Analysis", "/analysis", "analysis"],
  ["Tournaments", "/tournaments", "cup"],
  ["Settings", "/settings", "sliders"],
];

/** @type {import("./router.js").Loader} */
function load({ pathname }) {
  const [, view, id] = pathname.split("/");
  switch (view) {
    case "game":
    case "invite":
      return import("./game/page.js");
    case "new":
      return import("./pages/setup.js");
    case "rules":
      return import("./pages/rules.js");
    case "library":
      return import("./pages/library.js");
    case "puzzles":
      return import("./pages/puzzles.js");
    case "repertoire":
      return import("./repertoire/page.js");
    case "analysis":
      return import("./pages/analysis.js");
    case "editor":
      return import("./pages/editor.js");
    case "tournaments":
      return id ? import("./pages/contest.js") : import("./pages/tournaments.js");
    case "settings":
      return import("./pages/settings.js");
    case "guests":
      return import("./pages/guests.js");
    case "":
      return import("./pages/home.js");
    default:
      return Promise.reject(new Refusal("There is no page at this address."));
  }
}

/** Games may be dropped or pasted anywhere. @param {File[] | string} games */
async function bringIn(games) {
  await (await import("./pages/importing.js")).importGames(games);
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  bringIn([...event.dataTransfer.files]);
});
document.addEventListener("paste", ({ target, clipboardData }) => {
  const text = clipboardData?.getData("text");
  if (text && !(target instanceof Element && target.closest("input, textarea"))) bringIn(text);
});

applyTheme();
fill(
  /** @type {HTMLElement} */ (document.querySelector(".top nav")),
  SECTIONS.map(([label, address, icon]) =>
    button(label, address, { icon, class: "quiet", title: label }),
  ),
);
start(load);
