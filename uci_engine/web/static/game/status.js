// What is going on: whose turn it is, an offer, an invitation, or the result.

import { counted, h, Region } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { session } from "../server.js";
import { button, copy, icon, sentence } from "../widgets.js";
import { downloadButton } from "./actions.js";
import { unsentComments } from "./comments.js";

/** @import { Sitting } from "./sitting.js" */

const KIND_WORDS = [
  "Good try! Every strong player has lost many games.",
  "Never mind! Each game teaches you something.",
  "Well fought! Shall we have another go?",
];
/** How far a rating comes down for an easier game. */
const EASIER_RATING = 200;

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
    const { state, tab, node, absence, isMoving } = this.#sitting;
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

    const isRefused = declined?.kind === "rematch" && !offer;
    if (rematch && this.#wantsRematch) return go(rematch);
    this.#wantsRematch ||= offer?.kind === "rematch" && offer.side === state.side;
    const isBanner = Boolean(outcome) && tab === "game" && !absence && !isMoving;
    const fate = isBanner ? fateOf(this.#sitting) : "";
    const aside =
      fate === "lost" ? KIND_WORDS[state.id % KIND_WORDS.length] : isMoving ? "" : state.news;
    const text = absence || (outcome && isBanner ? outcome.text : this.#turn());
    const said = node.id ? `${this.#nameOf(node.mover)} played ${node.text}.` : "";
    this.element.dataset.fate = fate;
    this.element.classList.toggle("banner", isBanner);
    this.element.classList.toggle(
      "unseen",
      tab !== "game" &&
        !(absence || (state.result && tab === "analysis") || queued || unsent || offer),
    );
    this.#line.update([text, said, aside, fate], () => [
      h("span", { class: "unseen" }, said),
      fate === "won" && icon("cup"),
      h("p", {}, text),
      h("small", {}, aside),
    ]);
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
      () => (isBanner ? this.#afterwards(fate, isRefused) : this.#pending()),
    );
  }

  /** @param {number} side */
  #nameOf(side) {
    const { own, state } = this.#sitting;
    return side === own && state.source === "played"
      ? "You"
      : this.#sitting.nameOf(side) || state.roles[side];
  }

  /** Whether the board shows a line that the game in progress has left. */
  get #isAside() {
    const { isContested, node, mainLine } = this.#sitting;
    return isContested && node.id > 0 && !mainLine.includes(node) && this.#sitting.can("promote");
  }

  #turn() {
    const { state, own, isContested, isMoving } = this.#sitting;
    if (state.trouble) return sentence(state.trouble);
    if (isMoving && isContested) return "Moving…";
    if (state.result) return isMoving ? "Moving…" : state.result.text;
    if (state.paused) return "Paused.";
    if (isContested && state.cursor !== state.head) return "You are looking at an earlier move.";
    if (state.thinking !== null) return `${this.#sitting.nameOf(state.thinking)} is thinking…`;
    if (own === null || !isContested) return `${state.roles[state.mover]} to move.`;
    return own === state.mover ? "Your move." : "Your friend’s move.";
  }

  /** The page goes to the new game once there is one. @param {object} wish */
  async #again(wish = {}) {
    this.#wantsRematch = this.#sitting.state.side !== null;
    const { address } = (await this.#sitting.request("rematch", wish)) ?? {};
    if (address) go(address);
  }

  /** @param {Offer} offer */
  #rematchOffer(offer) {
    const decline = () => this.#sitting.send("decline");
    if (offer.side === this.#sitting.state.side)
      return [h("p", {}, "You have offered a rematch."), button("Withdraw the offer", decline)];
    const accept = button("Accept", () => this.#again(), { class: "primary" });
    return [
      h("p", { role: "alert" }, "Your friend offers a rematch."),
      h("div", { class: "row" }, accept, button("Decline", decline)),
    ];
  }

  /** @param {string} fate @param {boolean} isRefused */
  #afterwards(fate, isRefused) {
    const sitting = this.#sitting;
    const {
      source,
      rematch_address: rematch,
      side,
      seats,
      offer,
      declined,
      aborted,
    } = sitting.state;
    if (offer?.kind === "rematch") return this.#rematchOffer(offer);
    const { own } = sitting;
    const rival = own !== null && seats[1 - own].kind !== "human" ? seats[1 - own] : undefined;
    const isAgain = rival && (fate === "lost" || aborted);
    const easier = rival && fate === "lost" && easierThan(rival);
    // Whoever has the only side that can win keeps it.
    const swaps = !(rival && own === 1 && sitting.state.favoured_side === 1);
    /** @param {string} label @param {object} wish */
    const primary = (label, wish) =>
      button(label, () => this.#again(wish), { icon: "again", class: "primary" });
    return [
      side !== null && rematch && h("p", {}, "A rematch is waiting for you."),
      isRefused &&
        declined?.side === side &&
        h("p", { role: "alert" }, "Your friend has declined the rematch."),
      isAgain &&
        h(
          "div",
          { class: "row" },
          primary("Play again", { swaps: false }),
          easier &&
            button("An easier opponent", () => this.#again({ swaps: false, opponent: easier })),
        ),
      h(
        "div",
        { class: "row" },
        isAgain
          ? button("Change sides", () => this.#again())
          : source === "played" && primary("Rematch", { swaps }),
        !aborted && button("Review", `${sitting.address}/review`, { icon: "graph" }),
        !aborted && downloadButton(sitting, source === "played" ? "bare" : ""),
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
    if (offer?.kind === "rematch") return this.#rematchOffer(offer);
    if (invitation && sitting.isContested) return invite(invitation);
    if (this.#isAside)
      return button(
        "Return to this line",
        () => sitting.send("promote", { node: sitting.node.id }),
        { icon: "undo", class: "primary" },
      );
    if (declined && declined.side === side && sitting.isContested)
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

/** How a game has ended for whoever is at this screen. @param {Sitting} sitting */
export function fateOf({ state: { outcome, source, seats, solitaire }, own }) {
  if (!outcome || source !== "played") return "";
  if (solitaire) return seats[0].kind === "human" ? "won" : "";
  if (outcome.winner === null) return "";
  if (own !== null) return outcome.winner === own ? "won" : "lost";
  return seats[outcome.winner].kind === "human" ? "won" : "";
}

/** The next opponent down, if there is one. @param {Seat} seat @returns {Seat | undefined} */
function easierThan({ kind, name }) {
  const level = kind === "level" && session.levels[session.levels.indexOf(name) - 1];
  if (level) return { kind, name: level };
  const rating = Number(name) - EASIER_RATING;
  return kind === "rating" && rating >= session.ratings[0]
    ? { kind, name: `${rating}` }
    : undefined;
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
