// Making elements. Text only ever becomes a text node, so nobody's words can become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, unknown>} Props */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Props} props Attributes; a function listens for the event that its key names.
 * @param {(Child | Child[])[]} children
 */
function dress(element, props, children) {
  for (const [key, value] of Object.entries(props)) {
    if (typeof value === "function") {
      element.addEventListener(key, /** @type {EventListener} */ (value));
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(key, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const wanted = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...wanted.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Props} props
 * @param {(Child | Child[])[]} children
 */
export function h(tag, props = {}, ...children) {
  return dress(document.createElement(tag), props, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Props} props
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, props = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/** A part of a page that is drawn again only when what it shows has changed. */
export class Region {
  #key = "";

  /** @param {string} name Its class. @param {Props} props */
  constructor(name, props = {}) {
    this.element = h("div", { class: name, ...props });
  }

  /** @param {unknown} shown Plain data. @param {() => Child | Child[]} draw */
  update(shown, draw) {
    const key = JSON.stringify([shown]);
    if (key === this.#key) return;
    this.#key = key;
    const controls = () => [...this.element.querySelectorAll("button, a, input, select")];
    const place = controls().indexOf(/** @type {Element} */ (document.activeElement));
    fill(this.element, draw());
    /** @type {HTMLElement | undefined} */ (controls()[place])?.focus({ preventScroll: true });
  }
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
