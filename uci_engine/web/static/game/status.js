// What is going on: whose turn it is, an offer, an invitation, or the result.

import { counted, h, Region } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { session } from "../server.js";
import { button, copy, sentence } from "../widgets.js";
import { downloadButton } from "./actions.js";
import { unsentComments } from "./comments.js";

/** @import { Sitting } from "./sitting.js" */

export class Status {
  #line = new Region("line", { role: "status" });
  #extra = new Region("extra");
  #waiting = new Region("extra", { role: "status" });
  element = h(
    "div",
    { class: "status" },
    [this.#line, this.#waiting, this.#extra].map((it) => it.element),
  );
  #sitting;
  #wantsRematch = false;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  update() {
    const { state, tab, node, absence } = this.#sitting;
    const {
      outcome,
      offer,
      declined,
      invitation,
      paused,
      rematch_address: rematch,
      queued,
    } = state;
    const unsent = unsentComments(state).length;

    if (rematch && this.#wantsRematch) return go(rematch);
    const isBanner = Boolean(outcome) && tab === "game" && !absence;
    const text = absence || (outcome && isBanner ? outcome.text : this.#turn());
    const said = node.id ? `${state.roles[node.mover]} played ${node.text}.` : "";
    this.element.classList.toggle("banner", isBanner);
    this.element.classList.toggle(
      "unseen",
      tab !== "game" && !(absence || state.result || queued || unsent),
    );
    this.#line.update([text, said], () => [h("span", { class: "unseen" }, said), h("p", {}, text)]);
    this.#waiting.update([queued, unsent], () => [
      queued && h("p", {}, queued),
      unsent > 0 &&
        h(
          "p",
          {},
          `${counted(unsent, "comment")} kept on this device, to be saved as soon as possible.`,
        ),
    ]);
    this.#extra.update(
      [isBanner, offer, declined, invitation, paused, rematch, this.#isAside],
      () => (isBanner ? this.#afterwards() : this.#pending()),
    );
  }

  /** Whether the board shows a line that the game in progress has left. */
  get #isAside() {
    const { isContested, node, mainLine } = this.#sitting;
    return isContested && node.id > 0 && !mainLine.includes(node) && this.#sitting.can("promote");
  }

  #turn() {
    const { state, own, isContested } = this.#sitting;
    if (state.trouble) return sentence(state.trouble);
    if (state.result) return state.result.text;
    if (state.paused) return "Paused.";
    if (isContested && state.cursor !== state.head) return "You are looking at an earlier move.";
    if (state.thinking !== null) return `${this.#sitting.nameOf(state.thinking)} is thinking…`;
    if (own === null || !isContested) return `${state.roles[state.mover]} to move.`;
    return own === state.mover ? "Your move." : "Your friend’s move.";
  }

  #afterwards() {
    const sitting = this.#sitting;
    const { source, rematch_address: rematch, side } = sitting.state;

    const again = () => {
      this.#wantsRematch = true;
      sitting.send("rematch");
      this.update();
    };
    return [
      side !== null && rematch && h("p", {}, "A rematch is waiting for you."),
      h(
        "div",
        { class: "row" },
        source === "played" && button("Rematch", again, { icon: "again", class: "primary" }),
        button("Review", `${sitting.address}/review`, { icon: "graph" }),
        downloadButton(sitting),
      ),
    ];
  }

  #pending() {
    const sitting = this.#sitting;
    const { offer, declined, side, invitation, paused } = sitting.state;
    if (paused)
      return button("Carry on", () => sitting.send("pause", { on: false }), {
        icon: "play",
        class: "primary",
      });
    if (invitation) return invite(invitation);
    if (this.#isAside)
      return button(
        "Return to this line",
        () => sitting.send("promote", { node: sitting.node.id }),
        { icon: "undo", class: "primary" },
      );
    if (declined && declined.side === side)
      return h(
        "p",
        { role: "alert" },
        `Your friend has declined ${declined.kind === "draw" ? "the draw" : "the take-back"}.`,
      );
    if (!offer) return null;
    const isDraw = offer.kind === "draw";
    if (offer.side === side)
      return h(
        "p",
        {},
        isDraw ? "You have offered a draw." : "You have asked to take back your move.",
      );
    const accept = button("Accept", () => sitting.send(isDraw ? "offer_draw" : "take_back"), {
      class: "primary",
    });
    return [
      h(
        "p",
        { role: "alert" },
        isDraw ? "Your friend offers a draw." : "Your friend asks to take back a move.",
      ),
      h(
        "div",
        { class: "row" },
        accept,
        button("Decline", () => sitting.send("decline")),
      ),
    ];
  }
}

/** @param {string} token */
function invite(token) {
  const address = `${session.public || location.origin}/invite/${token}`;
  const link = h("input", {
    readonly: true,
    value: address,
    "aria-label": "Invitation link",
    focus: () => link.select(),
  });
  const picture = h("img", {
    src: `/api/invitations/${token}/qr.svg`,
    alt: "The link as a QR code",
    width: 148,
    height: 148,
  });
  return h(
    "div",
    { class: "invitation" },
    h("p", {}, "Send this link to a friend. Whoever opens it first gets the other seat."),
    h(
      "div",
      { class: "row" },
      link,
      button("Copy the link", () => copy(address), { icon: "copy", class: "bare" }),
    ),
    session.public
      ? picture
      : h(
          "small",
          {},
          "It works only on this computer. To play over your network, start Zermelo with --host 0.0.0.0.",
        ),
  );
}
