// The review of a whole game: its graph, each player's accuracy, and another try at each mistake.

import { h, Region, svg } from "../dom.js";
import { button } from "../widgets.js";
import { GRADES, gradeSign, isError, numbered } from "./grades.js";

/** @import { Retry, Sitting } from "./sitting.js" */

const GRAPH = { width: 360, height: 84 };
const COUNTED = ["great", "inaccuracy", "mistake", "blunder"];

export class Review {
  #graph = new Region("graph");
  #summary = new Region("summary");
  #lesson = new Region("lesson", { role: "status" });
  element = h(
    "div",
    { class: "review" },
    this.#graph.element,
    this.#summary.element,
    this.#lesson.element,
  );
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const { state, tab, revision, choices } = this.#sitting;
    this.element.hidden = tab !== "review";
    if (this.element.hidden) return;
    const { review, cursor } = state;
    this.#graph.update([revision, cursor], () => this.#drawGraph());
    this.#summary.update([review?.done, review?.total, review?.accuracy, review?.left_out], () =>
      this.#drawSummary(),
    );
    this.#lesson.update([revision, cursor, choices.retry], () =>
      choices.retry ? this.#drawRetry(choices.retry) : this.#drawOffer(),
    );
  }

  #drawGraph() {
    const sitting = this.#sitting;
    const { mainLine, state } = sitting;
    const { width, height } = GRAPH;
    if (!mainLine.length) return null;
    const opening = mainLine[0].review;
    const shares = [opening ? Math.abs(opening.mover - opening.before) : 0.5];
    for (const { outlook } of mainLine) shares.push(outlook?.share ?? shares[shares.length - 1]);
    const x = (/** @type {number} */ ply) => 4 + ((width - 8) * ply) / mainLine.length;
    const y = (/** @type {number} */ ply) => 4 + (height - 8) * (1 - shares[ply]);
    const curve = shares.map((_, ply) => `L${x(ply)} ${y(ply)}`).join("");
    const here = x(
      mainLine.findLastIndex(
        (move) =>
          state.line.includes(move.id) &&
          state.line.indexOf(move.id) <= state.line.indexOf(state.cursor),
      ) + 1,
    );
    const element = svg(
      "svg",
      {
        viewBox: `0 0 ${width} ${height}`,
        role: "img",
        "aria-label": `${state.roles[0]}’s chances after each move`,
      },
      svg("rect", { width, height, class: "second" }),
      svg("path", { class: "first", d: `M0 ${height}V${y(0)}${curve}H${width}V${height}Z` }),
      svg("path", { class: "level", d: `M0 ${height / 2}H${width}` }),
      svg("path", { class: "here", d: `M${here} 0V${height}` }),
      svg("text", { x: 6, y: height - 6, class: "role" }, state.roles[0]),
      mainLine.map(
        (move, n) =>
          isError(move) &&
          svg("circle", { cx: x(n + 1), cy: y(n + 1), r: 4, class: move.mark?.grade }),
      ),
    );
    element.addEventListener("pointerdown", ({ clientX }) => {
      const box = element.getBoundingClientRect();
      const ply = Math.round(((clientX - box.left) / box.width) * mainLine.length);
      sitting.send("go_to", { node: mainLine[Math.min(ply, mainLine.length) - 1]?.id ?? 0 });
    });
    return element;
  }

  #drawSummary() {
    const sitting = this.#sitting;
    const { review, roles, solitaire } = sitting.state;
    if (!review)
      return h(
        "p",
        {},
        sitting.mainLine.length ? "Waiting to begin…" : "There is no move to review.",
      );
    const { summary, done, total, accuracy, left_out } = review;
    if (!summary) {
      const text =
        done < total
          ? `Looking at move ${done + 1} of ${total}…`
          : "Some moves could not be graded.";
      return h("label", {}, text, h("progress", { value: done, max: total }));
    }
    const heads = COUNTED.map((grade) =>
      h(
        "th",
        { title: GRADES[grade][1] },
        gradeSign(grade),
        h("span", { class: "unseen" }, GRADES[grade][1]),
      ),
    );
    const rows = (solitaire ? [0] : [0, 1]).map((side) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, sitting.nameOf(side) || roles[side]),
        h("td", {}, h("b", {}, accuracy[side] === null ? "–" : `${Math.round(accuracy[side])}%`)),
        COUNTED.map((grade) => h("td", {}, summary.counts[side][grade])),
      ),
    );
    const head = h(
      "tr",
      {},
      h("td", { title: summary.opening }, summary.opening),
      h("th", {}, "Accuracy"),
      heads,
    );
    return [
      h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
      ...left_out.map((sentence) => h("p", {}, h("small", {}, sentence))),
    ];
  }

  /** The next error and round to it again: the person's own, if they played one side. @param {Move} after */
  #nextError(after) {
    const { mainLine, own } = this.#sitting;
    const wanted = mainLine.filter((move) => isError(move) && move.mover === (own ?? move.mover));
    return wanted.find((move) => mainLine.indexOf(move) > mainLine.indexOf(after)) ?? wanted[0];
  }

  #drawOffer() {
    const sitting = this.#sitting;
    const { node } = sitting;
    const next = this.#nextError(node);
    return h(
      "div",
      { class: "row" },
      isError(node) &&
        button("Try again", () => this.#retry(node), { icon: "again", class: "primary" }),
      next &&
        !isError(node) &&
        button("Try the mistakes again", () => this.#retry(next), {
          icon: "again",
          class: "primary",
        }),
      next &&
        next !== node &&
        button("Next mistake", () => sitting.send("go_to", { node: next.id }), { icon: "next" }),
    );
  }

  /** @param {Move} mistake */
  #retry(mistake, isShown = false) {
    const sitting = this.#sitting;
    sitting.send("go_to", { node: mistake.parent });
    scrollTo(0, 0);
    sitting.choose({ retry: { mistake: mistake.id, isShown } });
  }

  /** @param {Retry} retry */
  #drawRetry(retry) {
    const sitting = this.#sitting;
    const { state, node } = sitting;
    const mistake = state.moves[retry.mistake];
    const done = button("Done", () => sitting.choose({ retry: undefined }));
    const show = button("Show the answer", () => this.#retry(mistake, true));
    const again = button("Try again", () => this.#retry(mistake), {
      icon: "again",
      class: "primary",
    });
    /** @param {import("../dom.js").Child[]} words @param {import("../dom.js").Child[]} buttons */
    const say = (words, ...buttons) => [
      h("p", {}, words),
      h("div", { class: "row" }, buttons, done),
    ];
    const { tried, verdict } = retry;
    if (verdict?.is_good && verdict.mark) {
      const next = this.#nextError(mistake);
      const onward =
        next &&
        next !== mistake &&
        button("Next mistake", () => this.#retry(next), { icon: "next", class: "primary" });
      return say([gradeSign(verdict.mark.grade), `Well done! ${verdict.mark.text}`], onward);
    }
    if (node.id !== mistake.parent) return say(["You have left the mistake behind."], again);
    if (tried) return say(["Checking that move…"]);
    if (verdict?.mark) {
      const { text, reason, mark } = verdict;
      const words = mark.grade ? `${text} is not it${reason && `: it ${reason}`}.` : mark.text;
      return say([gradeSign(mark.grade), words], again, show);
    }
    if (retry.isShown) return say([`The best move was ${mistake.review?.best_text}. Play it.`]);
    const task = `Find a better move for ${state.roles[mistake.mover]}.`;
    return say([`${numbered(mistake)} was played here. ${task}`], show);
  }
}
