// One page's place at a table: the server's latest snapshot, and what this page has chosen to see.

import { counted } from "../../../drawing/dom.js";
import { preference } from "../preferences.js";
import { go } from "../router.js";
import { Channel } from "../server.js";
import { confirm, toast } from "../widgets.js";
import { holdComment, releaseComments, unsentComments } from "./comments.js";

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
  };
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
        Object.assign(this.state, changes);
        this.absence = "";
        if (isFirst)
          this.#asked = {
            analyse: 0,
            show_values: false,
            review: false,
            show_grades: this.state.solved,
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
        this.#forgetTry();
        listener.refused();
        listener.changed();
      },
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
    this.#listener.changed();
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
    if (!this.state.can) return;
    this.#settleTry();
    const lines =
      this.tab === "analysis" && engine
        ? Number(preference("lines"))
        : Number(evaluation && !retry);
    const wanted = {
      analyse: lines,
      show_values: values && !retry,
      review: this.tab === "review",
      show_grades: this.state.solved || grades,
    };
    for (const [type, value] of Object.entries(wanted)) {
      if (this.#asked[type] === value || !this.can(type)) continue;
      this.#asked[type] = value;
      this.send(type, type === "analyse" ? { lines: value } : { on: value });
    }
    this.#listener.changed();
  }

  close() {
    this.#channel.close();
  }
}
