// One page's place at a table: the server's latest snapshot, and what this page has chosen to see.

import { counted } from "../../../drawing/dom.js";
import { preference } from "../preferences.js";
import { go } from "../router.js";
import { Channel } from "../server.js";
import { confirm, toast } from "../widgets.js";
import { holdComment, releaseComments, unsentComments } from "./comments.js";
import { isError } from "./grades.js";
import { Preview } from "./lines.js";

/** @typedef {"game" | "review" | "analysis"} Tab */
/** @typedef {{mistake: number, isShown: boolean, tried?: string, verdict?: Attempt}} Retry `tried` is a move that is being graded. */

export class Sitting {
  state = /** @type {Snapshot} */ (/** @type {unknown} */ ({ moves: [] }));
  /** Goes up whenever a move, or what is known of one, has changed. */
  revision = 0;
  /** Why there is no connection. */
  absence = "";
  choices = {
    /** @type {Tab | undefined} */
    tab: undefined,
    flipped: false,
    evaluation: false,
    values: false,
    grades: false,
    engine: true,
    /** @type {Retry | undefined} */
    retry: undefined,
    /** The errors whose better move has been asked for. @type {number[]} */
    revealed: [],
    /** The node whose comment is being written. @type {number | undefined} */
    commenting: undefined,
    /** @type {Shape["colour"] | undefined} */
    pen: undefined,
  };
  /** Whether the board is still showing a slow move, and so is behind the snapshot. */
  isMoving = false;
  preview = new Preview(this);
  /** Arrows that are not the record's, and go with the next move. */
  #doodles = { node: 0, shapes: /** @type {Shape[]} */ ([]) };
  /** @type {((outcome?: {address?: string}) => void) | undefined} */
  #answer;
  #isClosed = false;
  /** What the server has been asked for on this connection. @type {Record<string, unknown>} */
  #asked = {};
  #channel;
  #listener;

  /**
   * @param {string} address
   * @param {number | undefined} node To go to, in a game that is not in progress.
   * @param {{changed(): void, refused(): void, closed(text: string): void}} listener
   */
  constructor(address, node, listener) {
    this.address = address;
    this.#listener = listener;
    this.#channel = new Channel(address.slice(1), {
      changed: ({ nodes, ...changes }, isFirst) => {
        const wanted = isFirst ? (this.state.cursor ?? node) : undefined;
        for (const each of nodes ?? []) this.state.moves[each.id] = each;
        this.revision += nodes ? 1 : 0;
        if ("cursor" in changes) this.preview.close();
        Object.assign(this.state, changes);
        this.absence = "";
        if (isFirst)
          this.#asked = {
            analyse: JSON.stringify({ lines: 0, is_deep: false }),
            show_values: JSON.stringify({ on: false }),
            review: JSON.stringify({ on: false }),
            show_grades: JSON.stringify({ on: this.state.solved }),
          };
        if (wanted !== undefined && !this.isContested && this.state.moves[wanted])
          this.send("go_to", { node: wanted });
        releaseComments(this.state);
        for (const note of isFirst ? unsentComments(this.state) : []) this.send("comment", note);
        this.choose();
      },
      waiting: (text) => {
        this.absence = text;
        this.#forgetTry();
        listener.changed();
      },
      refused: (text) => {
        toast(text);
        this.#answer?.();
        this.#forgetTry();
        listener.refused();
        listener.changed();
      },
      taken: (outcome) => this.#answer?.(outcome),
      moved: (other) => go(other + location.pathname.slice(address.length), { replace: true }),
      closed: listener.closed,
    });
  }

  get isContested() {
    return this.state.source === "played" && !this.state.outcome;
  }

  /** @returns {Tab} */
  get tab() {
    if (this.isContested) return "game";
    return this.choices.tab ?? (this.state.source === "analysis" ? "analysis" : "game");
  }

  /** The one side that the person at this page plays, if there is just one. */
  get own() {
    return this.state.own;
  }

  /** The player who sits at the bottom. */
  get bottom() {
    return (this.own ?? 0) ^ Number(this.choices.flipped);
  }

  /** A comment can wait for the server. */
  get mayComment() {
    return this.state.can.includes("comment") && !this.state.guest;
  }

  get hidesAnswers() {
    return this.tab === "review" && preference("answers") === "off";
  }

  /** The arrows and circles on the board. */
  get shapes() {
    const { node, shapes } = this.#doodles;
    return [...this.node.shapes, ...(node === this.state.cursor ? shapes : [])];
  }

  get node() {
    return this.state.moves[this.state.cursor];
  }

  /** The moves of the game itself. */
  get mainLine() {
    const { moves, end } = this.state;
    return this.pathTo(moves[end]);
  }

  /** @param {Move} node */
  pathTo(node) {
    const path = [];
    for (let each = node; each.id; each = this.state.moves[each.parent]) path.push(each);
    return path.reverse();
  }

  /** @param {number} side */
  nameOf(side) {
    const { kind, name } = this.state.seats[side];
    if (kind !== "human") return kind === "engine" ? name : `Zermelo ${name}`;
    if (name || this.own === null || this.state.source !== "played") return name;
    return side === this.own ? "You" : "Your friend";
  }

  /** @param {string} type */
  can(type) {
    return !this.absence && this.state.can.includes(type);
  }

  /** For a command that changes the record, which an invited friend may not. @param {string} type */
  owns(type) {
    return this.can(type) && !this.state.guest;
  }

  /** Whether its grade is shown. In play, an engine's moves are not graded beside a person's. @param {Move} move */
  isGraded({ mover }) {
    const { solved, seats } = this.state;
    if (this.tab !== "game") return true;
    const isWatching = seats.every(({ kind }) => kind !== "human");
    return (solved || this.choices.grades) && (isWatching || seats[mover].kind === "human");
  }

  /** The better move for the person's own error waits, so that they can look for it first. @param {Move} move */
  hides(move) {
    const isOwn = isError(move) && move.mover === this.own;
    return this.hidesAnswers && isOwn && !this.choices.revealed.includes(move.id);
  }

  /** @param {Move} move */
  reveal({ id }) {
    this.choose({ revealed: [...this.choices.revealed, id] });
  }

  /** Draw a shape, or rub it out; null rubs out all. @param {Shape | null} shape */
  sketch(shape) {
    const node = this.state.cursor;
    if (this.owns("sketch") && !this.isContested && !this.choices.retry)
      return this.send("sketch", { node, shape });
    const old = this.#doodles.node === node ? this.#doodles.shapes : [];
    const same = old.find(
      ({ origin, target }) => origin === shape?.origin && target === shape.target,
    );
    const added = shape && same?.colour !== shape.colour ? [shape] : [];
    this.#doodles = { node, shapes: shape ? [...old.filter((it) => it !== same), ...added] : [] };
    this.#listener.changed();
  }

  /** For a command that the server confirms. @param {string} type @param {object} fields @returns {Promise<{address?: string} | undefined>} Nothing, if it was refused. */
  request(type, fields) {
    return new Promise((answer) => {
      this.#answer = answer;
      this.send(type, fields);
    });
  }

  /** @param {string} type @param {object} fields */
  send(type, fields = {}) {
    this.#channel.send({ type, ...fields });
  }

  /** However it was chosen: on the board, from a list or by typing. @param {string} move */
  play(move) {
    const { state, choices } = this;
    const { retry } = choices;
    if (retry && state.cursor === state.moves[retry.mistake].parent) {
      this.send("try", { move });
      this.choose({ retry: { ...retry, tried: move, verdict: undefined } });
    } else {
      const at = state.cursor;
      this.goOnFromHere(() => this.send("play", { move, at }));
    }
  }

  /** Asks first, if the move would put later ones aside. @param {() => void} move */
  goOnFromHere(move) {
    const { sets_aside, playable, head } = this.state;
    if (!(sets_aside && playable)) return move();
    const later = counted(sets_aside, "later move");
    let isAgreed = false;
    const agree = () => {
      isAgreed = true;
      move();
      toast(`${later} set aside.`, () => this.send("promote", { node: head }));
    };
    const detail = `The game goes back to this position. ${later} will stay in the list, as a variation that you can return to.`;
    confirm("Go on from this earlier move?", "Go on from here", agree, detail).addEventListener(
      "close",
      () => isAgreed || this.#listener.refused(),
    );
  }

  /** @param {number} node @param {string} text @param {string} was */
  comment(node, text, was) {
    if (text === was) return;
    holdComment(this.state, { node, text, was });
    if (!this.absence) this.send("comment", { node, text, was });
  }

  #forgetTry() {
    if (!this.choices.retry?.tried) return;
    this.choices.retry.tried = undefined;
    this.#listener.refused();
  }

  /** Only a try that turns out to be good becomes a variation. */
  #settleTry() {
    const { retry } = this.choices;
    const { attempt, cursor } = this.state;
    if (!retry?.tried || attempt?.asked !== retry.tried || !attempt.mark) return;
    this.choices.retry = { ...retry, tried: undefined, verdict: attempt };
    if (attempt.is_good) this.send("play", { move: attempt.asked, at: cursor });
    else this.#listener.refused();
  }

  /** @param {Partial<Sitting["choices"]>} choices */
  choose(choices = {}) {
    if ("retry" in choices && !choices.retry?.tried) this.#forgetTry();
    const { evaluation, values, grades, engine, retry } = Object.assign(this.choices, choices);
    if (!this.state.can || this.#isClosed) return;
    this.#settleTry();
    const isAnalysing = this.tab === "analysis" && engine;
    const lines = isAnalysing ? Number(preference("lines")) : Number(evaluation && !retry);
    const wanted = {
      analyse: { lines, is_deep: isAnalysing },
      show_values: { on: values && !retry },
      review: { on: this.tab === "review" },
      show_grades: { on: this.state.solved || grades || isAnalysing },
    };
    for (const [type, fields] of Object.entries(wanted)) {
      if (this.#asked[type] === JSON.stringify(fields) || !this.can(type)) continue;
      this.#asked[type] = JSON.stringify(fields);
      this.send(type, fields);
    }
    this.#listener.changed();
  }

  close() {
    this.#isClosed = true;
    this.preview.close();
    this.#channel.close();
  }
}
