// The review of a whole game: its graph, each player's accuracy, and another try at each mistake.

import { h, Region } from "../../../drawing/dom.js";
import { graph, NOTABLE, plyAt } from "../../../drawing/graph.js";
import { button } from "../widgets.js";
import { downloadButton } from "./actions.js";
import { GRADES, gradeSign, isError, numbered } from "./grades.js";
import { verdictOf } from "./lines.js";

/** @import { Retry, Sitting } from "./sitting.js" */

export class Review {
  #graph = new Region("graph");
  #summary = new Region("summary");
  #lesson = new Region("lesson", { role: "status" });
  #overview = h("div", { class: "overview" }, this.#graph.element, this.#summary.element);
  beside = [this.#overview];
  element = this.#lesson.element;
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const { state, tab, revision, choices } = this.#sitting;
    this.element.hidden = this.#overview.hidden = tab !== "review";
    if (this.element.hidden) return;
    const { review, cursor } = state;
    this.#graph.update([revision, cursor], () => this.#drawGraph());
    this.#summary.update([review?.done, review?.total, review?.accuracy, review?.left_out], () =>
      this.#drawSummary(),
    );
    this.#lesson.update(
      [revision, cursor, choices.retry, this.#sitting.hides(this.#sitting.node)],
      () => (choices.retry ? this.#drawRetry(choices.retry) : this.#drawOffer()),
    );
  }

  #drawGraph() {
    const sitting = this.#sitting;
    const { mainLine, state } = sitting;
    if (!mainLine.length) return null;
    const opening = mainLine[0].review;
    const shares = [opening ? Math.abs(opening.mover - opening.before) : 0.5];
    for (const { outlook } of mainLine) shares.push(outlook?.share ?? shares[shares.length - 1]);
    const played = state.line.slice(0, state.line.indexOf(state.cursor) + 1);
    const here = mainLine.findLastIndex((move) => played.includes(move.id)) + 1;
    const grades = mainLine.map((move) => move.mark?.grade ?? "");
    const element = graph(shares, grades, here, state.roles[0]);
    element.addEventListener("pointerdown", (event) =>
      sitting.send("go_to", { node: mainLine[plyAt(event, mainLine.length) - 1]?.id ?? 0 }),
    );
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
    const heads = NOTABLE.map((grade) =>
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
        NOTABLE.map((grade) => h("td", {}, summary.counts[side][grade])),
      ),
    );
    const head = h("tr", {}, h("td"), h("th", {}, "Accuracy"), heads);
    return [
      h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
      ...left_out.map((sentence) => h("p", {}, h("small", {}, sentence))),
      downloadButton(sitting, "quiet", true),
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
      sitting.hides(node) && button("Show the answer", () => sitting.reveal(node)),
      next &&
        !isError(node) &&
        button("Try the mistakes again", () => this.#retry(next), {
          icon: "again",
          class: "primary",
        }),
      next &&
        next !== node &&
        button("Next mistake", () => sitting.send("go_to", { node: next.id }), {
          icon: "next",
          class: isError(node) && !sitting.hides(node) ? "" : "bare",
        }),
    );
  }

  /** @param {Move} mistake */
  #retry(mistake, isShown = false) {
    const sitting = this.#sitting;
    sitting.send("go_to", { node: mistake.parent });
    scrollTo(0, 0);
    if (isShown) sitting.reveal(mistake);
    sitting.choose({ retry: { mistake: mistake.id, isShown }, pen: undefined });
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
    /** @param {import("../../../drawing/dom.js").Child[]} words @param {import("../../../drawing/dom.js").Child[]} buttons */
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
      const why = verdictOf(sitting, mistake, reason);
      const words = h("span", {}, `${text} is not it`, why.length > 0 && ": it ", why, ".");
      return say([gradeSign(mark.grade), mark.grade ? words : mark.text], again, show);
    }
    if (retry.isShown) return say([`The best move was ${mistake.review?.best_text}. Play it.`]);
    const task = `Find a better move for ${state.roles[mistake.mover]}.`;
    return say([`${numbered(mistake)} was played here. ${task}`], show);
  }
}
