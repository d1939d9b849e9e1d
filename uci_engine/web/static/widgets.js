// Icons, buttons, fields, messages and dialogs.

import { fill, h, svg } from "../../drawing/dom.js";

/** @import { Child, Props } from "../../drawing/dom.js" */

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M9 5v14M15 5v14",
  library: "M4 4h4v16H4zM8 7h4v13H8zM14 6.5l3.6-1L21 19l-3.6 1z",
  puzzle: "M4 8h4.5a2.6 2.6 0 1 1 4 0H17v4a2.6 2.6 0 1 1 0 4v4H4v-4a2.4 2.4 0 1 0 0-4z",
  tree: "M3 12h5c4 0 3-6.5 8-6.5h1M8 12c4 0 3 6.5 8 6.5h1M17 5.5a2 2 0 1 0 4 0 2 2 0 1 0-4 0M17 18.5a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  analysis: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.3 15.3 21 21",
  cup: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3.5c0 3 1.5 4.5 3.8 4.8M17 6h3.5c0 3-1.5 4.5-3.8 4.8M12 14v6M8 20h8",
  sliders:
    "M4 7h8M16 7h4M4 17h4M12 17h8M12 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M8 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h11a5 5 0 0 1 0 10h-4",
  hint: "M9.5 17c0-3-3.5-4-3.5-8a6 6 0 0 1 12 0c0 4-3.5 5-3.5 8zM10 20.5h4",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  draw: "M5 9h14M5 15h14",
  flag: "M6 21V4M6 5c4-2.5 8 2.5 13 0v9c-5 2.5-9-2.5-13 0",
  more: "M4.5 12a1 1 0 1 0 0-.1M11 12a1 1 0 1 0 0-.1M17.5 12a1 1 0 1 0 0-.1",
  first: "M6 5v14M18 5l-7 7 7 7",
  back: "M15 5l-7 7 7 7",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  arrow: "M5 19 19 5M9 5h10v10",
  note: "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9.5l5-5 5 5M5 20h14",
  bin: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  graph: "M3 16l5-7 5 8 4-11 4 5",
  again: "M19.5 9A8 8 0 1 0 20 13M20 4v5h-5",
  values: "M4 7l2 2 3-4M13 7h7M4 15l4 4M8 15l-4 4M13 17h7",
  help: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1.2-1.5 2.2M12 17v.1",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  power: "M12 3v9M7.2 6.2a8 8 0 1 0 9.6 0",
  close: "M6 6l12 12M18 6 6 18",
};
const TOAST_MILLISECONDS = 4000;

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const props = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", props, svg("path", { d: ICONS[name] }));
}

/**
 * A link if `action` is an address. With the class `bare` it shows only its icon.
 * @param {string} label
 * @param {string | (() => unknown)} action
 * @param {Props & {icon?: Icon, class?: string}} props
 */
export function button(label, action, { icon: picture, class: kind = "", ...props } = {}) {
  const content = [picture && icon(picture), h("span", {}, label)];
  const all = { class: `button ${kind}`, title: kind.includes("bare") && label, ...props };
  return typeof action === "string"
    ? h("a", { href: action, ...all }, content)
    : h("button", { type: "button", click: () => action(), ...all }, content);
}

/** @param {string} label */
export function submit(label) {
  return h("button", { type: "submit", class: "button primary" }, label);
}

/** @param {Props} props @param {() => unknown} send @param {(Child | Child[])[]} children */
export function form(props, send, ...children) {
  const element = h("form", props, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  return element;
}

/** @param {string} label @param {HTMLElement} control @param {string} note */
export function field(label, control, note = "") {
  return h(
    "label",
    { class: "field" },
    h("span", {}, label),
    control,
    note && h("small", {}, note),
  );
}

/** @param {Pair<string>[]} choices Values and their words. @param {string} chosen @param {Props} props */
export function select(choices, chosen, props = {}) {
  const options = choices.map(([value, words]) =>
    h("option", { value, selected: value === chosen }, words),
  );
  return h("select", props, options);
}

/**
 * A row of radio buttons.
 * @param {string} legend @param {Pair<string>[]} choices @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function chips(legend, choices, chosen, choose) {
  const inputs = choices.map(([value, words]) => {
    const props = {
      type: "radio",
      name: legend,
      checked: value === chosen,
      change: () => choose(value),
    };
    return h("label", {}, h("input", props), h("span", {}, words));
  });
  return h("fieldset", { class: "chips" }, h("legend", {}, legend), h("div", {}, inputs));
}

/** @param {string} label @param {boolean} on @param {(on: boolean) => unknown} change */
export function toggle(label, on, change) {
  const input = h("input", { type: "checkbox", role: "switch", checked: on });
  input.addEventListener("change", () => change(input.checked));
  return h("label", { class: "toggle" }, h("span", {}, label), input);
}

let toastTimer = 0;

/** @param {string} text @param {() => unknown} [undo] */
export function toast(text, undo) {
  const element = /** @type {HTMLElement} */ (document.getElementById("toast"));
  // Whatever is outside an open dialog lies behind it.
  (document.querySelector("dialog[open]") ?? document.body).append(element);
  const undoing = () => {
    fill(element);
    undo?.();
  };
  fill(element, text && h("p", {}, sentence(text), undo && button("Undo", undoing)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(
    () => fill(element),
    TOAST_MILLISECONDS * (undo ? 2 : 1) + 30 * text.length,
  );
}

/** The server's causes are written to follow a colon. @param {string} text */
export function sentence(text) {
  return text
    .replace(/^[a-z]+(?=[ ,])/, (word) => word[0].toUpperCase() + word.slice(1))
    .replace(/(?<![.!?…])$/, ".");
}

/** Any of its buttons closes it, unless that submits a form. @param {string} title @param {(Child | Child[])[]} content */
export function dialog(title, ...content) {
  const close = button("Close", () => {}, { icon: "close", class: "bare quiet" });
  const inner = h("div", {}, h("header", {}, h("h2", {}, title), close), ...content);
  const element = h("dialog", { "aria-label": title }, inner);
  let isTouched = false;
  element.addEventListener("pointerdown", () => {
    isTouched = true;
  });
  element.addEventListener(
    "click",
    (event) => {
      // The tap that made a move, and so opened this, ends in a click on whatever is under it.
      if (event.pointerType === "touch" && !isTouched) return event.stopPropagation();
      const { target } = event;
      const pressed = /** @type {Element} */ (target).closest(".button:not([type=submit])");
      if (target === element || pressed) element.close();
    },
    { capture: true },
  );
  element.addEventListener("close", () => {
    document.body.append(...element.querySelectorAll("#toast"));
    element.remove();
  });
  document.body.append(element);
  element.showModal();
  return element;
}

/** @param {string} question @param {string} yes @param {() => unknown} action @param {string} detail */
export function confirm(question, yes, action, detail = "") {
  const answers = [button("Cancel", () => {}), button(yes, action, { class: "danger" })];
  return dialog(question, detail && h("p", {}, detail), h("div", { class: "row" }, answers));
}

/** The clipboard's own interface is missing from a page served by plain HTTP. @param {string} text */
export function copy(text) {
  const write = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", write, { once: true });
  toast(document.execCommand("copy") ? "Copied" : "This browser would not copy it");
}
