// Setting up a position. The server says whether it is a sound one.

import { fill, h, Region } from "../../../drawing/dom.js";
import { isPocket } from "../../../drawing/layout.js";
import { pieceIcon } from "../../../drawing/pieces.js";
import { Arena } from "../board/arena.js";
import { Board } from "../board/board.js";
import { go, note } from "../router.js";
import { ask, gameOf, Refusal } from "../server.js";
import { button, chips, field, icon, sentence, toggle } from "../widgets.js";
import { parameterFields, specIn } from "./parameters.js";

/** @typedef {number | "erase" | "add" | "remove"} Tool A number is a piece of the kit. */

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  const game = await gameOf(specIn(url));
  return new Editor(
    game,
    await ask("POST", "position", {
      game: specIn(url),
      position: url.searchParams.get("position"),
    }),
  );
}

/** @param {Cell} pocket @param {number} more @returns {Cell} */
function restocked(pocket, more) {
  return { ...pocket, stock: Math.max(0, (pocket.stock ?? 0) + more) };
}

class Editor {
  #board = new Board({
    touch: (name) => this.#touch(name),
    carry: (origin, target) => this.#carry(origin, target),
  });
  #arena = new Arena(this.#board);
  #text = h("input", {
    spellcheck: "false",
    autocapitalize: "off",
    input: () => this.#load({ position: this.#text.value }),
    change: () => this.#load({ position: this.#text.value }),
  });
  #verdict = h("p", { class: "verdict", role: "status" });
  #movers = h("div");
  #switches = new Region("rights");
  /** The rights that are wanted. They outlast a king that is lifted and put back. @type {Set<string>} */
  #rights = new Set();
  #exits = [
    button("Analyse", () => this.#analyse(), { icon: "analysis", class: "primary" }),
    button("Play from here", () => go(this.#address("new")), { icon: "play" }),
  ];
  /** @type {Game} */
  #game;
  /** The latest position that was sound. @type {Described} */
  #sound;
  /** @type {Scene} */
  #scene;
  /** @type {number} */
  #mover;
  /** @type {Tool} */
  #tool;
  #requests = 0;

  /** @param {Game} game @param {Described} described */
  constructor(game, described) {
    [this.#game, this.#sound, this.#scene, this.#mover] = [
      game,
      described,
      described.scene,
      described.mover,
    ];
    this.title = `${game.title}: set up a position`;
    this.#board.roles = game.roles;
    const tools = this.#tools();
    this.#tool = tools[0].tool;
    const palette = tools.map(({ tool, label, art }, n) => {
      const choose = () => {
        this.#tool = tool;
      };
      const input = h("input", {
        type: "radio",
        name: "tool",
        checked: !n,
        "aria-label": label,
        change: choose,
      });
      const element = h("label", { title: label }, input, h("span", {}, art));
      if (typeof tool === "number" && art instanceof Node) this.#letDrag(element, input, art);
      return element;
    });
    const parameters = parameterFields(game, described.game, () =>
      this.#load({ game: parameters.spec() }),
    );
    const panel = h(
      "section",
      { class: "panel stack sheet", "aria-label": "Editor" },
      h("h1", {}, "Set up a position"),
      h(
        "fieldset",
        { class: "chips palette" },
        h("legend", {}, "Choose one and tap the board, or drag"),
        h("div", {}, palette),
      ),
      this.#verdict,
      h(
        "div",
        { class: "row" },
        button("Empty board", () => this.#clear()),
        button("Start position", () => this.#load({})),
      ),
      this.#movers,
      this.#switches.element,
      parameters.element,
      field(described.word === "position" ? "As text" : described.word, this.#text),
      h("div", { class: "row exits" }, this.#exits),
    );
    this.element = h("div", { class: "table editor" }, this.#arena.element, panel);
    this.#accept(described, true);
  }

  close() {
    this.#requests++;
  }

  /** @returns {{tool: Tool, label: string, art: Node | string}[]} */
  #tools() {
    const { pieces, kit, colours, cells } = this.#scene;
    if (cells.some((cell) => cell.count !== undefined)) {
      return [
        { tool: "add", label: "Add a stone", art: "+1" },
        { tool: "remove", label: "Take a stone", art: "−1" },
      ];
    }
    // A line needs no tool of its own: tapping its place draws it or rubs it out.
    const hasLines = cells.some((cell) => cell.ground === "edge");
    const tools = pieces.slice(0, kit).map((piece, tool) => ({
      tool,
      piece,
      label: `${this.#game.roles[piece.owner ?? -1] ?? ""} ${piece.name}`.trim(),
      art: pieceIcon(piece, colours),
    }));
    return [
      ...tools.filter(({ piece }) => !hasLines || piece.owner !== null),
      { tool: "erase", label: "Remove a piece", art: icon("bin") },
    ];
  }

  /** A piece is carried from the palette to the board. @param {HTMLElement} label @param {HTMLInputElement} input @param {Node} art */
  #letDrag(label, input, art) {
    const carried = h("div", { class: "carried", "aria-hidden": "true" }, art.cloneNode(true));
    label.addEventListener("dragstart", (event) => event.preventDefault());
    label.addEventListener("pointerdown", (event) => {
      input.click();
      label.setPointerCapture(event.pointerId);
    });
    label.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!label.hasPointerCapture(pointerId)) return;
      Object.assign(carried.style, { left: `${clientX}px`, top: `${clientY}px` });
      if (!carried.isConnected) this.element.append(carried);
    });
    label.addEventListener("pointerup", (event) => {
      const name = carried.isConnected && this.#board.cellAt(event);
      const cell = this.#scene.cells.find((each) => each.name === name);
      if (cell && isPocket(cell) === (cell.piece === this.#tool)) this.#touch(cell.name);
    });
    label.addEventListener("lostpointercapture", () => carried.remove());
  }

  /** @param {string} name */
  #touch(name) {
    const { cells, pieces } = this.#scene;
    const tool = this.#tool;
    /** @param {Cell} cell @returns {Cell} */
    const changed = (cell) => {
      if (cell.count !== undefined)
        return { ...cell, count: Math.max(0, cell.count + (tool === "add" ? 1 : -1)) };
      if (isPocket(cell)) return restocked(cell, tool === "erase" ? -1 : 1);
      if (cell.ground === "dot") return cell;
      const piece = cell.ground === "edge" ? pieces.findIndex(({ owner }) => owner === null) : tool;
      return {
        ...cell,
        joined: undefined,
        piece: typeof piece === "number" && piece !== cell.piece ? piece : undefined,
      };
    };
    this.#arrange(
      cells.map((cell) =>
        cell.name === name
          ? changed(cell)
          : cell.joined === name
            ? { ...cell, joined: undefined }
            : cell,
      ),
    );
  }

  /** @param {string} origin @param {string} [target] */
  #carry(origin, target) {
    const { cells } = this.#scene;
    const piece = cells.find(({ name }) => name === origin)?.piece;
    if (piece === undefined) return;
    const moved = { [origin]: undefined, [target ?? ""]: piece };
    const isPocketed = cells.some((cell) => cell.name === target && isPocket(cell));
    /** A piece that is carried to any pocket goes into its own. @param {Cell} cell */
    const changed = (cell) => {
      if (!isPocket(cell)) return cell.name in moved ? { ...cell, piece: moved[cell.name] } : cell;
      return restocked(
        cell,
        Number(isPocketed && cell.piece === piece) - Number(cell.name === origin),
      );
    };
    this.#arrange(cells.map(changed));
  }

  #clear() {
    this.#rights.clear();
    this.#arrange(
      this.#scene.cells.map((cell) =>
        isPocket(cell)
          ? { ...cell, stock: 0 }
          : { ...cell, piece: undefined, count: cell.count && 0 },
      ),
    );
  }

  /** @param {Cell[]} cells */
  #arrange(cells) {
    this.#scene = { ...this.#scene, cells, alerts: [], winning: [], notes: [] };
    this.#draw();
    const { game, position } = this.#sound;
    const contents = cells.map(({ name, piece, count, stock }) => ({ name, piece, count, stock }));
    const wanted = { cells: contents, mover: this.#mover, rights: [...this.#rights] };
    return this.#check("position/arrange", { game, position, ...wanted });
  }

  /** @param {{game?: string, position?: string}} place */
  #load(place) {
    return this.#check("position", { game: this.#sound.game, ...place });
  }

  /** @param {string} path @param {object} body */
  async #check(path, body) {
    const request = ++this.#requests;
    this.#judge("", false);
    try {
      const described = await ask("POST", path, body);
      if (request !== this.#requests) return;
      if (!described.fault) return this.#accept(described, path === "position");
      this.#text.value = described.position;
      this.#judge(sentence(`not ready yet: ${described.fault}`), false);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (request === this.#requests)
        this.#judge(sentence(`not ready yet: ${error.message}`), false);
    }
  }

  /** @param {Described} described @param {boolean} isLoaded Whether it replaces what was being edited. */
  #accept(described, isLoaded) {
    const { scene, mover, position, result, solitaire } = described;
    if (mover !== this.#mover || !this.#movers.hasChildNodes()) {
      fill(
        this.#movers,
        chips(
          "To move",
          this.#game.roles.map((role, n) => [`${n}`, role]),
          `${mover}`,
          (chosen) => {
            this.#mover = Number(chosen);
            this.#arrange(this.#scene.cells);
          },
        ),
      );
    }
    [this.#sound, this.#scene, this.#mover] = [described, scene, mover];
    this.#movers.hidden = solitaire;
    if (!isLoaded || document.activeElement !== this.#text) this.#text.value = position;
    if (isLoaded)
      this.#rights = new Set(scene.rights.flatMap(({ name, held }) => (held ? name : [])));
    this.#switches.update(scene.rights, () =>
      scene.rights.map(({ name, label, held }) =>
        toggle(label, held, (on) => {
          this.#rights[on ? "add" : "delete"](name);
          this.#arrange(this.#scene.cells);
        }),
      ),
    );
    this.#switches.element.hidden = !scene.rights.length;
    this.#judge(result && `The game is over here: ${result}.`, !result);
    this.#draw();
    if (this.element.isConnected) note(this.#address("editor"));
  }

  /** @param {string} text @param {boolean} isReady */
  #judge(text, isReady) {
    if (text || isReady) fill(this.#verdict, text);
    for (const exit of this.#exits) exit.toggleAttribute("disabled", !isReady);
  }

  #draw() {
    this.#board.show({ scene: this.#scene, last: null });
    this.#arena.update(this.#scene, [null, null], 0);
  }

  /** @param {string} view */
  #address(view) {
    const { game, position } = this.#sound;
    return `/${view}/${game}?${new URLSearchParams({ position })}`;
  }

  async #analyse() {
    const { game, position } = this.#sound;
    const { id } = await ask("POST", "games", {
      game,
      start: position,
      analysis: true,
    });
    go(`/game/${id}`);
  }
}
