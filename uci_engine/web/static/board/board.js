// A board that moves are made on: by tap and tap, by dragging, or from the keyboard.

import { fill, h, svg } from "../../../drawing/dom.js";
import { drawCaptions, drawCover, drawDots, drawGround } from "../../../drawing/grounds.js";
import { isTurned, Layout } from "../../../drawing/layout.js";
import { Marks } from "../../../drawing/marks.js";
import { pieceIcon } from "../../../drawing/pieces.js";
import { Stage } from "../../../drawing/stage.js";
import { prepareSound, sound } from "../sound.js";
import { button } from "../widgets.js";
import { Cells } from "./cells.js";
import { foresee, Pointer } from "./pointer.js";

/** @import { Arrow, Badge } from "../../../drawing/marks.js" */
/**
 * @typedef {object} Shot
 * @property {Scene} scene
 * @property {Gesture | null} last
 * @property {boolean} [isNext] Whether `last` leads here from the scene before.
 * @property {number} [bottom] The player who sits at the bottom.
 */
/**
 * @typedef {object} Listener
 * @property {(move: string) => void} [move] The board shows it at once, and then waits for a scene.
 * @property {(origin: string | null, target: string) => void} [refuse]
 * @property {(name: string) => void} [touch] An editor hears of cells, and not of moves.
 * @property {(origin: string, target?: string) => void} [carry] And of a piece that is dragged, perhaps off the board.
 */
/** @typedef {{arrows?: Arrow[], badges?: (held?: string) => Badge[]}} Notes */

/** In milliseconds and pixels: a second tap so soon and so near is part of the first. */
const DOUBLE_TAP = { time: 320, distance: 24 };
const DRAG_PIXELS = 5;
/** Milliseconds. A finger that moves sooner than this is scrolling the page. */
const HOLD_TIME = 400;
/** Scenes that may wait for a slow move to be shown. */
const MOST_WAITING = 5;

export class Board {
  #drawing = svg("svg", { role: "group", "aria-label": "Board" });
  #prompt = h("div", { class: "prompt" });
  element = h("div", { class: "board", "data-board": true }, this.#drawing, this.#prompt);
  #under = svg("g");
  #over = svg("g");
  #captions = svg("g", { "aria-hidden": "true" });
  #hover = svg("g");
  #plan = "";
  /** @type {{shot: Shot, layout: Layout, stage: Stage, cells: Cells, marks: Marks, pointer: Pointer} | undefined} */
  #now;
  /** The latest scene that was given, and not only foreseen. @type {Shot | undefined} */
  #given;
  #isForeseen = false;
  /** @type {Shot[]} */
  #waiting = [];
  #isBusy = false;
  /** @type {number | null} */
  #mover = null;
  /** @type {Notes} */
  #notes = {};
  /** @type {{event: PointerEvent, pointed: string, picked?: string, wasHeld?: boolean, isDragged?: boolean, slides?: boolean} | undefined} */
  #press;
  /** @type {PointerEvent | undefined} */
  #playedBy;
  #listener;
  /** @type {Pair<string>} */
  roles = ["", ""];

  /** @param {Listener} listener */
  constructor(listener = {}) {
    this.#listener = listener;
    prepareSound();
    const drawing = this.#drawing;
    drawing.addEventListener("pointerdown", (event) => this.#down(event));
    drawing.addEventListener("pointermove", (event) => this.#drag(event));
    drawing.addEventListener("pointerup", (event) => this.#up(event));
    drawing.addEventListener("pointercancel", () => this.#putDown());
    drawing.addEventListener("pointerleave", () => fill(this.#hover));
    drawing.addEventListener("keydown", (event) => this.#key(event));
    // A finger scrolls the page, unless it has a piece or has been held still first.
    drawing.addEventListener("touchmove", (event) => {
      const press = this.#press;
      if (!press || event.touches.length > 1 || !event.cancelable) return;
      press.slides ||= this.#canSlide && event.timeStamp - press.event.timeStamp >= HOLD_TIME;
      if (press.picked || press.slides) event.preventDefault();
    });
    // A screen reader clicks with no pointer.
    drawing.addEventListener("click", ({ detail, target }) => {
      const name = /** @type {SVGElement} */ (target).dataset.cell;
      if (!detail && name) this.#point(name);
    });
  }

  /** @param {Shot} shot */
  show(shot) {
    this.#given = shot;
    const isConfirmation = this.#isForeseen;
    this.#isForeseen = false;
    const kept = shot.isNext && this.#waiting.length < MOST_WAITING;
    const isNext = shot.isNext && !isConfirmation && (kept || !this.#waiting.length);
    this.#waiting = [...(kept ? this.#waiting : []), { ...shot, isNext }];
    this.#advance();
  }

  /** Take back a move that was shown, but has been refused. */
  revert() {
    if (this.#isForeseen && this.#given) this.show({ ...this.#given, isNext: false });
  }

  /** @param {number | null} mover Who may move, if anybody. @param {Notes} notes */
  allow(mover, notes = {}) {
    const isNew = mover !== this.#mover;
    this.#mover = mover;
    this.#notes = notes;
    if (isNew) this.#offer();
    this.#mark();
  }

  get #isLive() {
    return this.#mover !== null && !this.#isBusy && !this.#isForeseen;
  }

  /** Whether a press may slide on to the cell that is meant. Beside a dot, it may have been meant for the dot. */
  get #canSlide() {
    return !this.#listener.touch && this.#now?.layout.look !== "dot";
  }

  /** The cell that a pointer means. @param {PointerEvent} event */
  cellAt(event) {
    if (!this.#now) return undefined;
    const { cells, pointer, layout } = this.#now;
    const [held] = pointer.path;
    const isJoining = held && layout.look === "dot";
    return (isJoining && cells.dotNear(event, held, pointer.targets)) || cells.under(event);
  }

  #advance() {
    const shot = this.#isBusy ? undefined : this.#waiting.shift();
    if (!shot) return;
    this.#draw(shot);
    this.#advance();
  }

  /** @param {Shot} shot @param {string[]} [passed] */
  #draw(shot, passed) {
    const { scene, last, isNext, bottom } = shot;
    const isFlipped = isTurned(scene, bottom);
    const plan = JSON.stringify([isFlipped, scene.cells.map(({ name, x, y }) => [name, x, y])]);
    const before = plan === this.#plan ? this.#now : undefined;
    const { layout, stage, cells } = before ?? this.#build(scene, isFlipped);
    for (const name of passed ? [] : (before?.pointer.path.slice(0, 1) ?? [])) stage.hold(name);
    this.#plan = plan;
    this.#press = undefined;
    this.#now = {
      shot,
      layout,
      stage,
      cells,
      marks: new Marks(scene, layout),
      pointer: new Pointer(scene),
    };
    const slow =
      before && !this.#listener.touch
        ? stage.move(scene, isNext ? last : null, passed)
        : stage.set(scene);
    if (passed?.length) stage.hold(passed[0]);
    this.#isBusy = Boolean(slow);
    slow?.then(() => {
      this.#isBusy = false;
      this.#advance();
      this.#offer();
      this.#mark();
    });
    fill(this.#captions, drawCaptions(scene, layout));
    fill(this.#hover);
    this.#offer();
    this.#mark();
  }

  /** @param {Scene} scene @param {boolean} isFlipped */
  #build(scene, isFlipped) {
    const layout = new Layout(scene, isFlipped);
    const [stage, cells] = [
      new Stage(layout, sound),
      new Cells(scene, layout, Boolean(this.#listener.touch)),
    ];
    const hadFocus = this.#drawing.contains(document.activeElement);
    this.#drawing.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    this.#drawing.setAttribute("class", `drawing on-${layout.look}`);
    const front = [...drawCover(scene, layout), ...drawDots(scene, layout)];
    // A frame hides what is behind it, its own captions apart.
    const middle =
      layout.look === "hole"
        ? [stage.element, ...front, this.#captions]
        : [this.#captions, stage.element, ...front];
    const art = svg(
      "g",
      { "aria-hidden": "true" },
      drawGround(scene, layout),
      this.#under,
      this.#hover,
      middle,
      this.#over,
    );
    fill(this.#drawing, art, cells.element);
    if (hadFocus) cells.focus();
    /** @type {HTMLElement | null} */ (this.element.closest(".arena"))?.style.setProperty(
      "--aspect",
      `${layout.width / layout.height}`,
    );
    return { layout, stage, cells };
  }

  #mark() {
    if (!this.#now) return;
    const {
      shot: { scene, last },
      marks,
      pointer,
      cells,
    } = this.#now;
    const isLive = this.#isLive;
    const isCurrent = !this.#isBusy && !this.#isForeseen;
    const { arrows = [], badges } = isCurrent ? this.#notes : {};
    const targets = new Set(isLive ? pointer.step.marked : []);
    fill(
      this.#under,
      marks.underlay(last, scene.alerts),
      pointer.path.map((name) => marks.shape(name, "held")),
    );
    fill(
      this.#over,
      marks.overlay(last, scene.winning),
      [...targets].map((name) => marks.target(name)),
      arrows.toReversed().map((arrow) => marks.arrow(arrow)),
      badges?.(pointer.path[0]).map((badge) => marks.badge(badge)),
    );
    this.element.toggleAttribute("data-live", isLive);
    cells.describe(scene, this.roles, (name) => {
      if (pointer.path.includes(name)) return "picked up";
      return targets.has(name) ? "a possible move" : scene.alerts.includes(name) ? "in danger" : "";
    });
  }

  /** Buttons for moves that the board cannot tell apart; by default, those with no place on it. @param {string[]} [moves] */
  #offer(moves) {
    const scene = this.#now?.shot.scene;
    const stop = this.#now?.pointer.step.stop;
    this.#prompt.classList.toggle("below", Boolean(stop));
    if (!scene || !this.#isLive) return void fill(this.#prompt);
    if (stop) {
      const finish = () => this.#play(stop, this.#now?.pointer.path);
      return void fill(this.#prompt, button("Stop here", finish, { class: "primary" }));
    }
    const offered =
      moves ?? Object.keys(scene.gestures).filter((move) => !scene.gestures[move].target);
    const buttons = offered.map((move) => {
      const { label, piece } = scene.gestures[move];
      const element = button(label ?? move, () => this.#play(move), {
        class: piece ? "tall" : "primary",
      });
      if (piece) element.prepend(pieceIcon(piece, scene.colours));
      return element;
    });
    const isStuck = !moves && offered.length === Object.keys(scene.gestures).length;
    const cancel =
      moves && button("Cancel", () => this.#putDown(), { icon: "close", class: "bare quiet" });
    fill(
      this.#prompt,
      buttons.length > 0 &&
        h(
          "div",
          { role: "group", "aria-label": "Choose a move" },
          isStuck && h("p", {}, "There is no move on the board."),
          buttons,
          cancel,
        ),
    );
    if (moves) buttons[0].focus({ preventScroll: true });
  }

  /** @param {string} move @param {string[]} [passed] */
  #play(move, passed) {
    if (!this.#now || !this.#isLive) return;
    const { shot, cells } = this.#now;
    const gesture = shot.scene.gestures[move];
    if (this.#prompt.querySelector(":focus-visible")) cells.focus();
    this.#isForeseen = true;
    this.#draw(
      {
        ...shot,
        scene: foresee(shot.scene, gesture, this.#mover ?? 0),
        last: gesture,
        isNext: true,
      },
      passed,
    );
    this.#listener.move?.(move);
  }

  /** @param {string} pointed @param {PointerEvent} [event] @param {boolean} isDrop */
  #point(pointed, event, isDrop = false) {
    if (this.#listener.touch) return this.#listener.touch(pointed);
    if (!this.#now || !this.#isLive) return;
    const { pointer, stage, layout, shot } = this.#now;
    const [name, held] = [pointer.meant(pointed), pointer.path];
    const moves = pointer.point(name, isDrop);
    if (moves?.length === 1) {
      const { route = [], origin } = shot.scene.gestures[moves[0]];
      this.#playedBy = event;
      return this.#play(moves[0], isDrop && origin ? [origin, ...route, name] : held);
    }
    if (held.length) stage.hold(held[0], pointer.path.length > 1 ? layout.box(name) : undefined);
    this.#offer(moves?.length ? moves : undefined);
    this.#mark();
    if (moves) return;
    sound("no");
    this.#listener.refuse?.(held[0] ?? null, name);
  }

  #putDown() {
    if (!this.#now) return;
    this.#press = undefined;
    fill(this.#hover);
    for (const name of this.#now.pointer.putDown()) this.#now.stage.hold(name);
    this.#offer();
    this.#mark();
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const pointed = this.cellAt(event);
    if (!this.#now || !pointed || event.button || !event.isPrimary) return;
    // The board takes no focus from a pointer, so the arrow keys go on stepping through the game.
    event.preventDefault();
    const before = this.#playedBy;
    if (
      before &&
      event.timeStamp - before.timeStamp < DOUBLE_TAP.time &&
      apart(event, before) < DOUBLE_TAP.distance
    )
      return;
    // After a tap elsewhere, one in the same place is meant: a quick recapture.
    this.#playedBy = undefined;
    if (!this.#isLive && !this.#listener.touch) return;
    const { pointer, shot } = this.#now;
    const name = pointer.meant(pointed);
    const wasHeld = pointer.path.at(-1) === name;
    this.#drawing.setPointerCapture(event.pointerId);
    const hasPiece = shot.scene.cells.some((it) => it.name === pointed && it.piece !== undefined);
    const picked = this.#listener.carry && hasPiece ? pointed : undefined;
    const slides = this.#canSlide && event.pointerType !== "touch";
    this.#press = { event, pointed, picked, slides };
    if (wasHeld || (pointer.origins.has(name) && !pointer.targets.has(name))) {
      if (!wasHeld) this.#point(name);
      this.#press = { event, pointed, picked: name, wasHeld };
    }
    this.#drag(event);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#now || !(this.#isLive || this.#listener.carry)) return;
    const { pointer, stage, marks, shot } = this.#now;
    const press = this.#press;
    if (press?.picked && (press.isDragged || apart(event, press.event) > DRAG_PIXELS)) {
      press.isDragged = true;
      const place = new DOMPoint(event.clientX, event.clientY);
      stage.hold(
        pointer.path[0] ?? press.picked,
        place.matrixTransform(this.#drawing.getScreenCTM()?.inverse()),
      );
    }
    const name = pointer.meant(this.cellAt(event) ?? "");
    const [move] = pointer.movesTo(name);
    const { origin, route = [] } = shot.scene.gestures[move] ?? {};
    const lit = pointer.targets.has(name) ? new Set([name, ...(origin ? [] : route)]) : [];
    fill(
      this.#hover,
      [...lit].map((each) => marks.shape(each, "hover")),
    );
    this.#drawing.style.cursor = press?.isDragged
      ? "grabbing"
      : move || pointer.origins.has(name)
        ? "pointer"
        : "";
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    if (!this.#now || !press || !event.isPrimary) return;
    this.#press = undefined;
    const { pointer, stage, layout } = this.#now;
    const name = this.cellAt(event);
    fill(this.#hover);
    if (press.picked && this.#listener.carry) {
      stage.hold(press.picked);
      if (name === press.picked) this.#point(name);
      else this.#listener.carry(press.picked, name);
    } else if (press.picked && (!press.isDragged || name === press.picked)) {
      if (!press.wasHeld || press.isDragged) stage.hold(pointer.path[0], layout.box(press.picked));
      else if (pointer.step.stop) this.#point(press.picked, event);
      else this.#putDown();
    } else if (name && (press.picked || press.slides || name === press.pointed))
      this.#point(name, event, press.isDragged);
    else this.#putDown();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const name = /** @type {SVGElement} */ (event.target).dataset.cell;
    if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") this.#point(name);
    else if (event.key === "Escape") this.#putDown();
    else if (!this.#now?.cells.step(event.key)) return;
    event.preventDefault();
  }
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
