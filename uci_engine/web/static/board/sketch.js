// Drawing arrows and circles: with the right button, or with any pointer or key once a pen is taken.

/** @typedef {Shape["colour"]} Colour */

export class Sketcher {
  /** The shape that is being drawn. @type {Shape | undefined} */
  shape;
  /** @type {Colour | undefined} */
  #pen;
  #element;
  #listener;

  /**
   * @param {HTMLElement} element Round the drawing, so that it hears of a pointer first.
   * @param {{cellAt(event: PointerEvent): string | undefined, interrupt(): boolean, changed(): void, drawn(shape: Shape): void}} listener
   *   `interrupt` says whether a move was being made, which the right button then only calls off.
   */
  constructor(element, listener) {
    this.#element = element;
    this.#listener = listener;
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    element.addEventListener("pointerdown", (event) => this.#down(event), { capture: true });
    element.addEventListener("pointermove", (event) => {
      const target = this.shape && event.buttons && listener.cellAt(event);
      if (this.shape && target && target !== this.shape.target)
        this.#show({ ...this.shape, target });
    });
    element.addEventListener("pointerup", (event) => this.#finish(listener.cellAt(event)));
    element.addEventListener("pointercancel", () => this.#finish());
  }

  /** @param {Colour | undefined} pen */
  take(pen) {
    if (pen !== this.#pen && this.shape) this.#show(undefined);
    this.#pen = pen;
    this.#element.classList.toggle("sketching", Boolean(pen));
  }

  /** From the keyboard: one end, and then the other. @param {string} cell @returns Whether there is a pen. */
  point(cell) {
    if (this.#pen && this.shape) this.#finish(cell);
    else if (this.#pen) this.#show({ colour: this.#pen, origin: cell, target: cell });
    return Boolean(this.#pen);
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const colour = event.button === 2 ? colourOf(event) : !event.button && this.#pen;
    const cell = colour && event.isPrimary && this.#listener.cellAt(event);
    if (!(colour && cell)) return;
    event.stopPropagation();
    event.preventDefault();
    if (this.#listener.interrupt()) return;
    this.#element.setPointerCapture(event.pointerId);
    this.#show({ colour, origin: cell, target: cell });
  }

  /** @param {string} [target] */
  #finish(target) {
    const { shape } = this;
    if (!shape) return;
    this.#show(undefined);
    if (target) this.#listener.drawn({ ...shape, target });
  }

  /** @param {Shape | undefined} shape */
  #show(shape) {
    this.shape = shape;
    this.#listener.changed();
  }
}

/** The keys are those of lichess. @param {PointerEvent} event @returns {Colour} */
function colourOf({ shiftKey, ctrlKey, altKey, metaKey }) {
  const [isRed, isBlue] = [shiftKey || ctrlKey, altKey || metaKey];
  return isRed ? (isBlue ? "Y" : "R") : isBlue ? "B" : "G";
}
