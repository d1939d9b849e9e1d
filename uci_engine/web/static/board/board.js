// A board that moves are made on: by tap and tap, by dragging, or from the keyboard.

import { fill, h, svg } from "../../../drawing/dom.js";
import { drawCaptions, drawCover, drawDots, drawGround } from "../../../drawing/grounds.js";
import { isTurned, Layout, pieceOn } from "../../../drawing/layout.js";
import { Marks } from "../../../drawing/marks.js";
import { drawPocketSigns } from "../../../drawing/pieces.js";
import { Stage } from "../../../drawing/stage.js";
import { prepareSound, sound } from "../sound.js";
import { Cells } from "./cells.js";
import { foresee, Pointer } from "./pointer.js";
import { hasMovingPieces, moveFor, Premover } from "./premove.js";
import { Prompt } from "./prompt.js";
import { Sketcher } from "./sketch.js";

/** @import { Arrow, Badge } from "../../../drawing/marks.js" */
/** @import { Premove, Reach } from "./premove.js" */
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
 * @property {(shape: Shape) => void} [sketch]
 * @property {() => Promise<Reach>} [reach] Asked once a piece is picked up for a premove.
 * @property {() => void} [settle] A slow move has been shown to its end.
 */
/** @typedef {{arrows?: Arrow[], badges?: (held?: string) => Badge[], shapes?: Shape[]}} Notes */

/** In milliseconds and pixels: a second tap so soon and so near is part of the first. */
const DOUBLE_TAP = { time: 320, distance: 24 };
const DRAG_PIXELS = 5;
/** Milliseconds. A finger that moves sooner than this is scrolling the page. */
const HOLD_TIME = 400;
/** Scenes that may wait for a slow move to be shown. */
const MOST_WAITING = 5;
/** After a refusal the pieces that can move are lit, if they are this few. */
const MOST_LIT = 6;

export class Board {
  #drawing = svg("svg", { role: "group", "aria-label": "Board" });
  #prompt = new Prompt(
    (move) => this.#play(move),
    () => this.#putDown(),
  );
  element = h("div", { class: "board", "data-board": true }, this.#drawing, this.#prompt.element);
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
  /** Who may choose a move while the opponent thinks. @type {number | null} */
  #ahead = null;
  /** @type {Premove | undefined} */
  #premove;
  /** @type {Promise<unknown> | undefined} */
  #reaching;
  /** @type {string[]} */
  #able = [];
  /** @type {Sketcher | undefined} */
  #sketcher;
  /** @type {Notes} */
  #notes = {};
  /** @type {{event: PointerEvent, pointed: string, picked?: string, wasHeld?: boolean, isDragged?: boolean, slides?: boolean} | undefined} */
  #press;
  /** @type {PointerEvent | undefined} */
  #playedBy;
  #listener;
  /** @type {Pair<string>} */
  roles = ["", ""];
  /** The side of whoever is looking. @type {number | null} */
  own = null;

  /** @param {Listener} listener */
  constructor(listener = {}) {
    this.#listener = listener;
    prepareSound();
    const drawing = this.#drawing;
    if (listener.sketch) {
      this.#sketcher = new Sketcher(this.element, {
        cellAt: (event) => this.#now?.cells.under(event),
        interrupt: () => this.#callOff(),
        changed: () => this.#mark(),
        drawn: listener.sketch,
      });
    }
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
    if (!shot.isNext) this.#premove = undefined;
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

  /**
   * @param {number | null} mover Who may move, if anybody.
   * @param {Notes} notes
   * @param {number | null} ahead Who may make a premove, while nobody here may move.
   */
  allow(mover, notes = {}, ahead = null) {
    const [isNew, isTurning] = [mover !== this.#mover, ahead !== this.#ahead];
    [this.#mover, this.#notes, this.#ahead] = [mover, notes, ahead];
    if (mover === null && ahead === null) this.#premove = undefined;
    const now = this.#now;
    if (now && isTurning) now.pointer = this.#pointerFor(now.shot.scene, now.stage, now.pointer);
    if (isNew) this.#offer();
    this.#mark();
    this.#playPremove();
  }

  get #isLive() {
    return this.#mover !== null && !this.#isBusy && !this.#isForeseen;
  }

  get #isOpen() {
    return this.#isLive || (this.#ahead !== null && !this.#isBusy && !this.#isForeseen);
  }

  /** Whether a slow move is still being shown. */
  get isBusy() {
    return this.#isBusy;
  }

  /** With a pen in hand, pointing draws and makes no move. @param {Shape["colour"] | undefined} pen */
  takePen(pen) {
    this.#sketcher?.take(pen);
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
    const pointer = this.#pointerFor(scene, stage, passed ? undefined : before?.pointer);
    this.#plan = plan;
    this.#able = [];
    this.#now = { shot, layout, stage, cells, marks: new Marks(scene, layout), pointer };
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
      this.#playPremove();
      this.#listener.settle?.();
    });
    fill(this.#captions, drawCaptions(scene, layout, this.own));
    fill(this.#hover);
    this.#offer();
    this.#mark();
  }

  /** A piece that was picked up ahead of its turn stays in hand. @param {Scene} scene @param {Stage} stage @param {Pointer} [old] */
  #pointerFor(scene, stage, old) {
    const pointer = this.#ahead === null ? new Pointer(scene) : new Premover(scene, this.#ahead);
    const [held] = old?.path ?? [];
    this.#reaching = undefined;
    if (held && old instanceof Premover && pointer.origins.has(held)) pointer.point(held);
    else if (!this.#listener.touch) this.#press = undefined;
    if (held && !pointer.path.length) stage.hold(held);
    return pointer;
  }

  #playPremove() {
    if (!(this.#premove && this.#now && this.#isLive)) return;
    const move = moveFor(this.#now.shot.scene, this.#premove);
    this.#premove = undefined;
    if (!move) return this.#mark();
    this.#putDown();
    this.#play(move);
  }

  /** @param {string} name @param {boolean} isDrop */
  #pointAhead(name, isDrop) {
    if (!this.#now) return;
    const { pointer, stage, shot } = this.#now;
    const [[origin], old] = [pointer.path, this.#premove];
    const isChosen = pointer.point(name, isDrop)?.length && (origin || old?.target !== name);
    this.#premove = isChosen ? { origin, target: name } : undefined;
    if (origin) stage.hold(origin);
    this.#mark();
    if (!(pointer instanceof Premover && pointer.path.length && hasMovingPieces(shot.scene)))
      return;
    this.#reaching ??= this.#listener.reach?.().then((reach) => {
      pointer.learn(reach);
      this.#mark();
    });
  }

  /** @returns Whether there was a premove, or a piece in hand. */
  #callOff() {
    const wasMoving = Boolean(this.#premove || this.#now?.pointer.path.length);
    this.#premove = undefined;
    this.#putDown();
    return wasMoving;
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
      drawPocketSigns(scene, layout),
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
    const { arrows = [], shapes = [], badges } = isCurrent ? this.#notes : {};
    const targets = new Set(this.#isOpen ? pointer.step.marked : []);
    const planned = Object.values(this.#premove ?? {}).flatMap((name) => name ?? []);
    fill(
      this.#under,
      marks.underlay(last, scene.alerts),
      pointer.path.map((name) => marks.shape(name, "held")),
      planned.map((name) => marks.shape(name, "premove")),
      this.#able.map((name) => marks.shape(name, "able")),
    );
    fill(
      this.#over,
      marks.overlay(last, scene.winning),
      [...targets].map((name) => marks.target(name)),
      arrows.toReversed().map((arrow) => marks.arrow(arrow)),
      [...shapes, this.#sketcher?.shape].map((shape) => shape && marks.drawn(shape)),
      badges?.(pointer.path[0]).map((badge) => marks.badge(badge)),
    );
    this.element.toggleAttribute("data-live", isLive);
    cells.describe(scene, this.roles, this.own, (name) => {
      if (planned.includes(name)) return "your next move";
      if (this.#able.includes(name)) return "can move";
      if (pointer.path.includes(name)) return "picked up";
      return targets.has(name) ? "a possible move" : scene.alerts.includes(name) ? "in danger" : "";
    });
  }

  /** @param {string[]} [moves] Those that the player must choose between. */
  #offer(moves) {
    if (!this.#now || !this.#isLive) return this.#prompt.clear();
    const { shot, layout, pointer } = this.#now;
    const { stop } = pointer.step;
    if (stop) this.#prompt.stop(() => this.#play(stop, pointer.path));
    else if (moves) this.#prompt.choose(moves, shot.scene, layout);
    else this.#prompt.placeless(shot.scene);
  }

  /** @param {string} move @param {string[]} [passed] */
  #play(move, passed) {
    if (!this.#now || !this.#isLive) return;
    const { shot, cells } = this.#now;
    const gesture = shot.scene.gestures[move];
    if (this.#prompt.element.querySelector(":focus-visible")) cells.focus();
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
    if (!this.#now || this.#sketcher?.point(pointed)) return;
    if (!this.#isOpen) return this.#putDown();
    const { pointer, stage, layout, shot } = this.#now;
    const [name, held] = [pointer.meant(pointed), pointer.path];
    if (!this.#isLive) return this.#pointAhead(name, isDrop);
    const moves = pointer.point(name, isDrop);
    const isFew = !moves && hasMovingPieces(shot.scene) && pointer.origins.size <= MOST_LIT;
    this.#able = isFew ? [...pointer.origins] : [];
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
    if (!this.#isOpen && !this.#listener.touch) return;
    const { pointer, shot } = this.#now;
    const name = pointer.meant(pointed);
    const wasHeld = pointer.path.at(-1) === name;
    this.#drawing.setPointerCapture(event.pointerId);
    const hasPiece = shot.scene.cells.some(
      (it) => it.name === pointed && pieceOn(it) !== undefined,
    );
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
    if (!this.#now || !(this.#isOpen || this.#listener.carry)) return;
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
    const { origin, route = [], blast = [] } = (this.#isLive && shot.scene.gestures[move]) || {};
    const lit = pointer.targets.has(name) ? new Set([name, ...(origin ? [] : route)]) : [];
    fill(
      this.#hover,
      [...lit].map((each) => marks.shape(each, "hover")),
      blast.map((each) => marks.blasted(each)),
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
    else if (event.key === "Escape") this.#callOff();
    else if (!this.#now?.cells.step(event.key)) return;
    event.preventDefault();
  }
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function apart(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
