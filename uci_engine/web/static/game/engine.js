// The engine's lines on the analysis board.

import { h, Region } from "../../../drawing/dom.js";
import { prefer, preference } from "../preferences.js";
import { button, select, toggle } from "../widgets.js";
import { quotedLine } from "./lines.js";

/** @import { Sitting } from "./sitting.js" */

const LINE_COUNTS = [1, 2, 3, 4, 5];

export class Engine {
  #switches = new Region("engine");
  #depth = h("small");
  #lines = new Region("variations", { role: "group", "aria-label": "The engine’s lines" });
  #element = h("div", { class: "analysis" }, this.#switches.element, this.#lines.element);
  beside = [this.#element];
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const { state, choices, tab, preview } = this.#sitting;
    this.#element.hidden = tab !== "analysis";
    if (this.#element.hidden) return;
    const count = choices.engine && !state.terminal ? Number(preference("lines")) : 0;
    const isFolded = preference("folded") === "on";
    this.#switches.update([choices.engine, isFolded], () => this.#drawSwitches(isFolded));
    this.#depth.textContent = count ? depthText(state) : "";
    this.#lines.element.classList.toggle("folded", isFolded);
    if (preview.isHeld) return;
    const shown = Math.min(count, Object.keys(state.scene.gestures).length);
    const lines = Array.from({ length: shown }, (_, n) => state.analysis[n]);
    const deepest = lines[0]?.depth;
    this.#lines.update([state.cursor, lines], () =>
      lines.map((line) =>
        h(
          "div",
          {},
          h(
            "b",
            {},
            line?.label ?? "…",
            line && line.depth !== deepest && h("small", {}, `depth ${line.depth}`),
          ),
          line && quotedLine(this.#sitting, state.cursor, line),
        ),
      ),
    );
  }

  /** @param {boolean} isFolded */
  #drawSwitches(isFolded) {
    const sitting = this.#sitting;
    /** @param {"lines" | "folded"} name @param {string} value */
    const set = (name, value) => {
      prefer(name, value);
      sitting.choose();
    };
    const counts = select(
      LINE_COUNTS.map((n) => [`${n}`, n > 1 ? `${n} lines` : "1 line"]),
      preference("lines"),
      { "aria-label": "Lines", change: () => set("lines", counts.value) },
    );
    const label = isFolded ? "Show the lines in full" : "Show each line in one row";
    return [
      toggle("Engine", sitting.choices.engine, (engine) => sitting.choose({ engine })),
      this.#depth,
      counts,
      button(label, () => set("folded", isFolded ? "off" : "on"), {
        icon: isFolded ? "down" : "up",
        class: "bare quiet",
      }),
    ];
  }
}

/** @param {Snapshot} state */
function depthText({ analysis: [best], depth }) {
  if (!best) return "";
  if (depth === null) return `Depth ${best.depth}\nstopped`;
  return `Depth ${best.depth}${best.is_kept ? `, kept\nnow at ${depth}` : ""}`;
}
