// Where everything in a scene goes, in units of which an ordinary cell has 100.

/** @typedef {{x: number, y: number, w: number, h: number}} Box Its x and y are its centre. */
/** @typedef {{x: number, y: number, text: string, kind: string, size: number}} Caption */

/** The first of these grounds that a scene has decides how its board looks. */
const LOOKS = [
  { ground: "pit", w: 100, h: 190, thin: 0, pad: 14 },
  { ground: "hole", w: 100, h: 100, thin: 20, pad: 14 },
  { ground: "felt", w: 100, h: 100, thin: 20, pad: 12 },
  { ground: "point", w: 100, h: 100, thin: 20, pad: 12 },
  { ground: "node", w: 100, h: 100, thin: 20, pad: 70 },
  { ground: "dot", w: 100, h: 100, thin: 0, pad: 34 },
  { ground: "dark", w: 100, h: 100, thin: 20, pad: 0 },
  { ground: "tile", w: 100, h: 100, thin: 20, pad: 6 },
  { ground: "bare", w: 100, h: 150, thin: 20, pad: 24 },
  { ground: "hexagon", w: 50, h: 86.6, thin: 20, pad: 34 },
];
const LETTERS_ACROSS = 38;
const TALLEST_ROW = 520;
const LARGEST_NODE = 170;
const POCKET_HEIGHT = 90;

export class Layout {
  /** @type {Map<string, Box>} */
  boxes = new Map();
  /** The rectangles that cells fill: one, or one for each layer. @type {Box[]} */
  panels = [];
  #look;
  #rows;
  #columns;
  #panelColumns;
  #isFlipped;
  #isCaptioned;

  /** @param {Scene} scene @param {boolean} isFlipped @param {boolean} isPlain With no captions. */
  constructor(scene, isFlipped, isPlain = false) {
    const { cells } = scene;
    const look =
      LOOKS.find(({ ground }) => cells.some((cell) => cell.ground === ground)) ?? LOOKS[7];
    const width = Math.max(0, ...cells.map((cell) => cell.x + span(cell)));
    const height = Math.max(0, ...cells.map((cell) => cell.y + (cell.height ?? 1)));
    this.#look = look;
    this.look = look.ground;
    this.isPlain = isPlain;
    this.#isFlipped = isFlipped;
    this.#isCaptioned = !isPlain && !cells.some((cell) => cell.label);
    this.#columns = range(width).map((x) => (scene.thin_columns.includes(x) ? look.thin : look.w));
    // Long rows of matches would otherwise leave a strip too low to touch.
    const tall = this.look === "bare" ? Math.min(TALLEST_ROW, (70 * width) / height) : 0;
    this.#rows = range(height).map((y) =>
      scene.thin_rows.includes(y) ? look.thin : Math.max(look.h, tall),
    );
    for (const { y } of cells.filter(isPocket)) this.#rows[y] = POCKET_HEIGHT;
    this.#panelColumns = panelsOf(scene, width);

    // Layers are set out in a square, where a row of them would be too small for a finger.
    const count = this.#panelColumns.length;
    const across = Math.ceil(Math.sqrt(count));
    const down = Math.ceil(count / across);
    const widths = this.#panelColumns.map((xs) => sum(xs.map((x) => this.#columns[x])));
    const [w, h] = [Math.max(...widths), sum(this.#rows)];
    this.letter = (Math.max(across * w, down * h) + 2 * look.pad) / LETTERS_ACROSS;

    const margin = (/** @type {object} */ texts, /** @type {number} */ letters) =>
      this.#isCaptioned && Object.keys(texts).length && this.look !== "dark"
        ? letters * this.letter
        : 0;
    const longestNote = Math.max(0, ...Object.values(scene.row_notes).map((note) => note.length));
    const pad = look.pad + (count > 1 && isPlain ? 16 : 0);
    const left = pad + margin(scene.row_labels, 1.3);
    const top = pad + margin(scene.column_titles, 1.7);
    const stride = left + w + pad + margin(scene.row_notes, longestNote + 1);
    const drop = top + h + pad + margin(scene.column_labels, 1.3);
    this.width = across * stride;
    this.height = down * drop;
    this.panels = widths.map((own, n) => ({
      x: (n % across) * stride + left + own / 2,
      y: Math.floor(n / across) * drop + top + h / 2,
      w: own,
      h,
    }));

    const node = Math.min(LARGEST_NODE, 62 * shortestLink(scene));
    for (const cell of cells) {
      const spanned = this.#rows.slice(cell.y, cell.y + (cell.height ?? 1));
      const [first, last] = [cell.y, cell.y + spanned.length - 1].map((y) =>
        this.point(cell.x + (span(cell) - 1) / 2, y),
      );
      const side = { node, hexagon: 100 }[cell.ground];
      const size = { w: side ?? this.#columns[cell.x], h: side ?? sum(spanned) };
      this.boxes.set(cell.name, { x: first.x, y: (first.y + last.y) / 2, ...size });
    }
  }

  /** @param {string} name */
  box(name) {
    return /** @type {Box} */ (this.boxes.get(name));
  }

  /** The centre of a place on the lattice, which need not be a whole number. @param {number} x @param {number} y */
  point(x, y) {
    const n = Math.max(
      0,
      this.#panelColumns.findIndex((xs) => xs.includes(Math.round(x))),
    );
    const [panel, xs] = [this.panels[n], this.#panelColumns[n]];
    const sign = this.#isFlipped ? -1 : 1;
    return {
      x: panel.x + sign * (middle(this.#columns.slice(xs[0]), x - xs[0]) - panel.w / 2),
      y: panel.y + sign * (middle(this.#rows, y) - panel.h / 2),
    };
  }

  /** What is written round the board; on a chessboard, in its outer squares. @param {Scene} scene */
  captions(scene) {
    /** @type {Caption[]} */
    const captions = [];
    if (!this.#isCaptioned) return captions;
    const isInside = this.look === "dark";
    const size = this.letter * (isInside ? 0.85 : 1);
    const gap = this.look === "dot" ? 14 + size : 0.55 * size + this.#look.pad / 2;
    const squares = scene.cells.flatMap((cell) => (isPocket(cell) ? [] : this.box(cell.name)));
    const foot = Math.max(...squares.map(({ y, h }) => y + h / 2));
    for (const [n, panel] of this.panels.entries()) {
      const xs = this.#panelColumns[n];
      const [left, right] = [panel.x - panel.w / 2, panel.x + panel.w / 2];
      const [top, bottom] = [panel.y - panel.h / 2, panel.y + panel.h / 2];
      for (const column of xs) {
        const { x } = this.point(column, 0);
        const at = isInside ? { x: x + 42, y: foot - 11 } : { x, y: bottom + gap };
        captions.push({ ...at, text: scene.column_labels[column], kind: "label", size });
        captions.push({
          x: panel.x,
          y: top - 0.9 * size,
          text: scene.column_titles[column],
          kind: "title",
          size: 1.15 * size,
        });
      }
      for (const row of this.#rows.keys()) {
        const { y } = this.point(xs[0], row);
        const own = scene.cells.filter((cell) => cell.y === row && span(cell) > 1);
        const start = own.length ? Math.min(...own.map(({ name }) => this.box(name).x)) - 56 : left;
        const at = isInside ? { x: left + 8, y: y - 38 } : { x: start - gap, y };
        captions.push({ ...at, text: scene.row_labels[row], kind: "label", size });
        if (!isInside)
          captions.push({
            x: right + size,
            y,
            text: scene.row_notes[row],
            kind: "note",
            size: 1.6 * size,
          });
      }
    }
    return captions.filter(({ text }) => text);
  }
}

/** @param {Cell} cell */
export function isPocket({ ground }) {
  return ground === "pocket";
}

/** The piece that stands there. A pocket names its piece even while it is empty. @param {Cell} cell */
export function pieceOn(cell) {
  return isPocket(cell) && !cell.stock ? undefined : cell.piece;
}

/** How many columns a cell takes. @param {Cell} cell */
export function span({ ground }) {
  return ground === "hexagon" ? 2 : 1;
}

/** @param {Scene} scene @param {number} [bottom] The player who sits at the bottom. */
export function isTurned({ near_player }, bottom) {
  return near_player !== null && near_player !== (bottom ?? near_player);
}

/** The columns of each layer. Titled parts with an empty thin column between are layers. @param {Scene} scene @param {number} width */
function panelsOf(scene, width) {
  const used = new Set(scene.cells.map((cell) => cell.x));
  /** @type {number[][]} */
  const panels = [[]];
  for (const x of range(width)) {
    const isGap = scene.thin_columns.includes(x) && !used.has(x) && x + 1 in scene.column_titles;
    if (isGap) panels.push([]);
    else panels[panels.length - 1].push(x);
  }
  return panels;
}

/** @param {Scene} scene */
function shortestLink({ cells, links }) {
  const named = Object.fromEntries(cells.map((cell) => [cell.name, cell]));
  const lengths = links.map(([a, b]) =>
    Math.hypot(named[a].x - named[b].x, named[a].y - named[b].y),
  );
  return lengths.length ? Math.min(...lengths) : 1.5;
}

/** @param {number[]} sizes @param {number} place */
function middle(sizes, place) {
  const whole = Math.max(0, Math.min(Math.round(place), sizes.length - 1));
  return sum(sizes.slice(0, whole)) + sizes[whole] * (0.5 + place - whole);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number} count */
function range(count) {
  return [...Array(count).keys()];
}
