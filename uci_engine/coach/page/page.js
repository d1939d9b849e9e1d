// A review's page. `output.py` writes its data, and joins this module to those that it imports.

import { fill, h } from "../../drawing/dom.js";
import { ERRORS, graph, plyAt } from "../../drawing/graph.js";
import { picture } from "../../drawing/picture.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
/** @type {FileData} */
const file = JSON.parse(byId("file").textContent);
const sources = [...document.querySelectorAll("script.game")];

/** @type {GameData} */
let game;
/** @type {Set<number>[]} The parts of the board after each ply. */
let boards = [];
/** The player who sits there. */
let bottom = 0;
// The moves played so far, and how far the board has gone along one of the last move's lines.
let cursor = { ply: 0, line: "", depth: 0 };

/** @param {string[][]} cells */
function table([heads, ...rows]) {
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const row = (tag, cells) => h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  return h("table", {}, row("th", heads), ...rows.map((cells) => row("td", cells)));
}

/** @param {Set<number> | undefined} board @param {Ply} ply */
function changed(board, { changes }) {
  const next = new Set(board);
  for (const part of changes) if (!next.delete(part)) next.add(part);
  return next;
}

/**
 * @param {Set<number>} board
 * @returns {Scene & {last: Gesture | null, better: Gesture | null, highlights: Highlight[]}}
 */
function sceneOf(board) {
  /** @type {any} */
  const scene = { cells: [] };
  for (const [key, value] of [...board].map((part) => JSON.parse(file.parts[part]))) {
    (typeof key === "number" ? scene.cells : scene)[key] = value;
  }
  // As an image, so that nothing in a game's picture can run.
  for (const piece of scene.pieces) {
    piece.picture &&= `data:image/svg+xml,${encodeURIComponent(file.pictures[piece.picture])}`;
  }
  return scene;
}

/** @param {number} index */
function open(index) {
  game = JSON.parse(sources[index].textContent);
  boards = [new Set(game.start)];
  for (const move of game.moves) boards.push(changed(boards.at(-1), move));
  const near = sceneOf(boards[0]).near_player;
  bottom = game.side ?? near ?? 0;
  document.title = byId("title").textContent = game.title;
  fill(byId("about"), game.about);
  byId("turn").hidden = near === null;
  byId("mistake").toggleAttribute("disabled", !mistakes().length);
  fill(byId("accuracy"), table(game.table));
  fill(
    byId("turning"),
    game.turning_points.map((n) => moveButton(n, verdictOf(game.moves[n]))),
    game.remarks.map((remark) => h("p", {}, remark)),
  );
  fill(byId("moves"), game.moves.flatMap(listed));
  go(0);
}

/** @param {GradedPly} move */
const verdictOf = (move) => `${move.label} ${move.verdict.map(({ text }) => text).join("")}`;

/** A move of one of the lines. @param {Wording} wording */
function lineButton({ text, line, depth }) {
  const isCurrent = line === cursor.line && depth === cursor.depth;
  const click = () => go(cursor.ply, line, depth);
  return h("button", { "aria-current": `${isCurrent}`, click }, text);
}

/** @param {number} index @param {string} text */
function moveButton(index, text) {
  // On a phone the lists lie below the board.
  const click = () => {
    go(index + 1);
    byId("stage").scrollIntoView({ block: "nearest" });
  };
  return h("button", { class: game.moves[index].grade, click }, text);
}

/** @param {GradedPly} move @param {number} index */
function listed({ mover, label, text }, index) {
  const isReply = mover === 1 && game.moves[index - 1]?.mover === 0;
  const button = moveButton(index, text);
  button.style.gridColumn = `${mover + 2}`;
  return [!isReply && h("span", { class: "number" }, `${parseInt(label, 10)}.`), button];
}

/** @param {GradedPly | undefined} move */
function showVerdict(move) {
  const lines = Object.entries(move?.lines ?? {}).map(([line, plies]) => {
    const buttons = plies.map(({ text }, index) => lineButton({ text, line, depth: index + 1 }));
    return plies.length > 0 && h("p", {}, h("small", {}, `${line}:`), buttons);
  });
  const words = move?.verdict.map((it) => (it.line ? lineButton(it) : it.text));
  const { comment } = move ?? game;
  const buttons = () => [...byId("verdict").querySelectorAll("button")];
  const focused = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  byId("verdict").className = move?.grade ?? "";
  fill(
    byId("verdict"),
    move
      ? h("p", {}, h("strong", {}, `${move.label} `, words), " ", h("small", {}, move.swing))
      : h("p", {}, "Step through the game, or pick a point on the graph."),
    lines,
    comment && h("p", {}, h("q", {}, comment)),
  );
  if (cursor.line) buttons()[focused]?.focus({ preventScroll: true });
}

/** @param {number} wanted */
function go(wanted, line = "", depth = 0) {
  const ply = Math.max(0, Math.min(game.moves.length, wanted));
  const move = game.moves[ply - 1];
  const followed = line ? move.lines[line].slice(0, depth) : [];
  cursor = { ply, line: followed.length ? line : "", depth: followed.length };
  const scene = sceneOf(followed.reduce(changed, boards[ply]));
  const { last, better, highlights, tallies, notes } = scene;
  const points = tallies?.map((tally, side) => `${game.roles[side]} ${tally}`) ?? [];
  const grades = game.moves.map(({ grade }) => grade);
  const arrows = highlights.map((it) => ({ gesture: it, kind: it.kind }));
  fill(byId("board"), picture(scene, { last, better, arrows, bottom, label: "The board" }));
  fill(byId("caption"), [...points, ...notes].join(" · "));
  fill(byId("graph"), graph(game.graph, grades, ply, game.roles[0]));
  showVerdict(move);
  for (const [index, button] of byId("moves").querySelectorAll("button").entries()) {
    button.ariaCurrent = `${index + 1 === ply}`;
  }
}

/** @param {number} by */
function step(by) {
  if (cursor.line) go(cursor.ply, cursor.line, cursor.depth + by);
  else go(cursor.ply + by);
}

function mistakes() {
  return game.moves.flatMap((move, index) => (ERRORS.includes(move.grade) ? index + 1 : []));
}

function nextMistake() {
  const plies = mistakes();
  if (plies.length) go(plies.find((ply) => ply > cursor.ply) ?? plies[0]);
}

function turn() {
  bottom = 1 - bottom;
  go(cursor.ply, cursor.line, cursor.depth);
}

/** @param {PointerEvent} event */
function followPointer(event) {
  if (!event.buttons) return;
  // The drawing that was pressed is about to be replaced.
  byId("graph").setPointerCapture(event.pointerId);
  go(plyAt(event, game.moves.length));
}

function listen() {
  /** @type {[string, string, () => void][]} */
  const controls = [
    ["first", "Home", () => go(0)],
    ["back", "ArrowLeft", () => step(-1)],
    ["forward", "ArrowRight", () => step(1)],
    ["last", "End", () => go(Infinity)],
    ["mistake", "n", nextMistake],
    ["turn", "f", turn],
  ];
  for (const [id, , action] of controls) byId(id).onclick = action;
  document.onkeydown = (event) => {
    const control = controls.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
    if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    control[2]();
  };
  byId("graph").onpointerdown = byId("graph").onpointermove = followPointer;
  chooser.onchange = () => open(chooser.selectedIndex);
}

fill(
  byId("summary"),
  file.headline.map((line, index) => h(index ? "p" : "h2", {}, line)),
  file.tables.map(table),
  file.skipped.map((cause) => h("p", {}, cause)),
);
if (sources.length) {
  for (const [index, source] of sources.entries()) {
    chooser.add(new Option(`${index + 1}. ${source.getAttribute("data-title")}`));
  }
  chooser.hidden = sources.length === 1;
  byId("game").hidden = false;
  listen();
  open(0);
}
