// Whatever came from the file of games is set as text. Only the drawings are markup.

/**
 * What output.py writes. A stamp is its layer, its picture, its place and its place when turned.
 * @typedef {{text: string, changes: number[], caption: string}} Step
 * @typedef {Step & {
 *   label: string, mover: number, grade: string, verdict: string, swing: string, comment: string,
 *   lines: Record<string, Step[]>,
 * }} Move
 * @typedef {{
 *   title: string, about: string, players: string[], colours: string[], viewBox: string,
 *   canTurn: boolean, isTurned: boolean, table: string[][], graph: number[],
 *   turningPoints: number[], remarks: string[], start: Step & {comment: string}, moves: Move[],
 * }} Game
 * @typedef {{
 *   stamps: [number, number, number[], number[]][], pictures: string[], skipped: string[],
 *   headline: string[], tables: string[][][],
 * }} Shared
 */

const ERRORS = ["inaccuracy", "mistake", "blunder"];
const UPRIGHT_LAYER = 2;
const GRAPH = { width: 600, height: 130, inset: 8 };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
/** @type {Shared} */
const file = JSON.parse(byId("file").textContent);
const sources = [...document.querySelectorAll("script.game")];

/** @type {Game} */
let game;
/** @type {Set<number>[]} The stamps on the board after each ply. */
let frames = [];
let isTurned = false;
// The moves played so far, and how far the board has gone along one of the last move's lines.
let cursor = { ply: 0, line: "", depth: 0 };

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} tag @param {object} attributes */
function shape(tag, attributes) {
  const made = document.createElementNS(byId("graph").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** @param {string[][]} cells */
function table([heads, ...rows]) {
  /** @param {string} tag @param {string[]} cells */
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, row("th", heads), ...rows.map((cells) => row("td", cells)));
}

/** @param {Set<number> | undefined} stamps @param {Step} step */
function changed(stamps, step) {
  const next = new Set(stamps);
  for (const stamp of step.changes) if (!next.delete(stamp)) next.add(stamp);
  return next;
}

/** @param {number} index */
function open(index) {
  game = JSON.parse(sources[index].textContent);
  isTurned = game.isTurned;
  frames = [];
  for (const step of [game.start, ...game.moves]) frames.push(changed(frames.at(-1), step));
  document.title = byId("title").textContent = game.title;
  byId("about").textContent = game.about;
  byId("board").setAttribute("viewBox", game.viewBox);
  byId("turn").hidden = !game.canTurn;
  byId("mistake").toggleAttribute("disabled", !mistakes().length);
  byId("accuracy").replaceChildren(table(game.table));
  listTurningPoints();
  listMoves();
  drawGraph();
  go(0);
}

function listTurningPoints() {
  const points = game.turningPoints.map((index) => {
    const move = game.moves[index];
    const onclick = () => reveal(index + 1);
    return element("button", { className: move.grade, onclick }, `${move.label} ${move.verdict}`);
  });
  const remarks = game.remarks.map((remark) => element("p", {}, remark));
  byId("turning").replaceChildren(...points, ...remarks);
}

function listMoves() {
  const cells = [];
  for (const [index, move] of game.moves.entries()) {
    const isReply = move.mover === 1 && game.moves[index - 1]?.mover === 0;
    const number = `${parseInt(move.label, 10)}.`;
    if (!isReply) cells.push(element("span", { className: "number" }, number));
    const onclick = () => reveal(index + 1);
    const button = element("button", { className: move.grade, onclick }, move.text);
    button.style.gridColumn = `${move.mover + 2}`;
    cells.push(button);
  }
  byId("moves").replaceChildren(...cells);
}

/** @param {number} ply */
const graphX = (ply) => GRAPH.inset + ((GRAPH.width - 2 * GRAPH.inset) * ply) / game.moves.length;
/** @param {number} ply */
const graphY = (ply) => GRAPH.inset + (GRAPH.height - 2 * GRAPH.inset) * (1 - game.graph[ply]);

function drawGraph() {
  const { width, height } = GRAPH;
  const curve = game.graph.map((_, ply) => `${graphX(ply)} ${graphY(ply)}`).join(" ");
  const dots = game.moves.flatMap(({ grade }, index) => {
    const place = { cx: graphX(index + 1), cy: graphY(index + 1) };
    const r = grade === "inaccuracy" ? 4 : 6;
    return [...ERRORS, "great"].includes(grade)
      ? shape("circle", { ...place, r, class: grade })
      : [];
  });
  byId("graph").ariaLabel = `The expected score of ${game.players[0]}, move by move`;
  byId("graph").replaceChildren(
    shape("rect", { width, height, fill: game.colours[1] }),
    shape("path", {
      d: `M0 ${height} 0 ${graphY(0)} ${curve}H${width}V${height}`,
      fill: game.colours[0],
    }),
    shape("path", { d: `M0 ${height / 2}H${width}`, class: "level" }),
    shape("path", { d: `M0 0V${height}`, class: "cursor", id: "cursor" }),
    ...dots,
  );
}

/** @param {Set<number>} stamps */
function drawBoard(stamps) {
  const stacked = [...stamps].sort((a, b) => file.stamps[a][0] - file.stamps[b][0] || a - b);
  byId("board").innerHTML = stacked
    .map((stamp) => {
      const [layer, picture, place, turnedPlace] = file.stamps[stamp];
      const angle = isTurned && layer !== UPRIGHT_LAYER ? 180 : 0;
      const transform = `translate(${isTurned ? turnedPlace : place}) rotate(${angle})`;
      return `<g transform="${transform}">${file.pictures[picture]}</g>`;
    })
    .join("");
}

/** @param {Move | undefined} move */
function showVerdict(move) {
  const parts = [];
  if (move) {
    const heading = element("strong", {}, `${move.label} ${move.verdict}`);
    parts.push(element("p", {}, heading, " ", element("small", {}, move.swing)));
  } else {
    parts.push(element("p", {}, "Step through the game, or pick a point on the graph."));
  }
  for (const [line, steps] of Object.entries(move?.lines ?? {})) {
    const buttons = steps.map((step, index) => {
      const ariaCurrent = line === cursor.line && index + 1 === cursor.depth;
      const onclick = () => go(cursor.ply, line, index + 1);
      return element("button", { ariaCurrent, onclick }, step.text);
    });
    if (steps.length) parts.push(element("p", {}, element("small", {}, `${line}:`), ...buttons));
  }
  const { comment } = move ?? game.start;
  if (comment) parts.push(element("p", {}, element("q", {}, comment)));
  byId("verdict").className = move?.grade ?? "";
  byId("verdict").replaceChildren(...parts);
}

/** @param {number} wanted */
function go(wanted, line = "", depth = 0) {
  const ply = Math.max(0, Math.min(game.moves.length, wanted));
  const move = game.moves[ply - 1];
  const followed = line ? move.lines[line].slice(0, depth) : [];
  cursor = { ply, line: followed.length ? line : "", depth: followed.length };
  drawBoard(followed.reduce(changed, frames[ply]));
  showVerdict(move);
  byId("caption").textContent = (followed.at(-1) ?? move ?? game.start).caption;
  byId("cursor").setAttribute("transform", `translate(${graphX(ply)})`);
  for (const [index, button] of byId("moves").querySelectorAll("button").entries()) {
    button.ariaCurrent = `${index + 1 === ply}`;
  }
}

/** On a phone the lists lie below the board. @param {number} ply */
function reveal(ply) {
  go(ply);
  byId("stage").scrollIntoView({ block: "nearest" });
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
  isTurned = game.canTurn && !isTurned;
  go(cursor.ply, cursor.line, cursor.depth);
}

/** @param {PointerEvent} event */
function followPointer(event) {
  if (!event.buttons) return;
  const { left, width } = byId("graph").getBoundingClientRect();
  const x = ((event.clientX - left) * GRAPH.width) / width;
  go(Math.round((x - GRAPH.inset) / (graphX(1) - graphX(0))));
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

byId("summary").append(
  ...file.headline.map((line, index) => element(index ? "p" : "h2", {}, line)),
  ...file.tables.map(table),
  ...file.skipped.map((cause) => element("p", {}, cause)),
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
