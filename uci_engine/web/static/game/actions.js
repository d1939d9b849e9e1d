// The buttons under the moves, and the menu of everything else.

import { h, Region } from "../../../drawing/dom.js";
import { prefer, preference } from "../preferences.js";
import { go } from "../router.js";
import { ask, session } from "../server.js";
import { button, confirm, copy, dialog, field, form, submit, toast, toggle } from "../widgets.js";
import { editTags, showRules } from "./facts.js";
import { item, moveMenu } from "./menu.js";

/** @import { Sitting } from "./sitting.js" */
/** @import { Icon } from "../widgets.js" */

const WHOLE_GAME = 1e6;

/** @type {{key: string, label: string, icon: Icon, plies: number}[]} */
export const STEPS = [
  { key: "Home", label: "Start of the game", icon: "first", plies: -WHOLE_GAME },
  { key: "ArrowLeft", label: "Previous move", icon: "back", plies: -1 },
  { key: "ArrowRight", label: "Next move", icon: "next", plies: 1 },
  { key: "End", label: "Latest move", icon: "last", plies: WHOLE_GAME },
];

export class Actions {
  #steps = new Region("steps");
  #tools = new Region("tools");
  #typed = h("input", {
    "aria-label": "Type a move",
    placeholder: "Type a move",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    maxlength: 100,
  });
  #sitting;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
    const typing = form(
      { class: "typing" },
      () => {
        sitting.play(this.#typed.value);
        this.#typed.value = "";
      },
      this.#typed,
    );
    this.element = h(
      "div",
      { class: "actions" },
      h("div", { class: "stepping" }, this.#steps.element, typing),
      this.#tools.element,
    );
  }

  update() {
    const sitting = this.#sitting;
    const { state, choices, isContested, absence } = sitting;
    const [isFirst, isLast] = [state.cursor === 0, state.cursor === (state.line.at(-1) ?? 0)];
    this.#steps.update([isFirst, isLast], () =>
      STEPS.map(({ label, icon, plies }) =>
        button(label, () => sitting.send("step", { plies }), {
          icon,
          class: "bare quiet",
          disabled: plies < 0 ? isFirst : isLast,
        }),
      ),
    );
    this.#tools.update(
      [state.can, absence, isContested, state.paused, choices.values, sitting.tab],
      () => this.#drawTools(),
    );
  }

  #drawTools() {
    const sitting = this.#sitting;
    const { state, choices, isContested } = sitting;
    /** @param {string} label @param {Icon} icon @param {string | (() => unknown)} action @param {object} props */
    const tool = (label, icon, action, props = {}) =>
      button(label, action, { icon, class: "tall quiet", ...props });
    /** @param {string} label @param {Icon} icon @param {string} type @param {() => unknown} action */
    const command = (label, icon, type, action = () => sitting.send(type)) =>
      tool(label, icon, action, { disabled: !sitting.can(type) });
    const isWatching = state.seats.every(({ kind }) => kind !== "human");
    const hasSides = isContested && !isWatching && !state.solitaire;
    const isPrivate = !isContested || state.side === null;
    const flip = () => sitting.choose({ flipped: !choices.flipped });
    const draw = () =>
      confirm(sitting.own === null ? "Do you both agree to a draw?" : "Offer a draw?", "Draw", () =>
        sitting.send("offer_draw"),
      );
    const pause = () => sitting.send("pause", { on: !state.paused });
    return [
      isContested && command("Take back", "undo", "take_back"),
      isContested &&
        isWatching &&
        command(
          state.paused ? "Carry on" : "Pause",
          state.paused ? "play" : "pause",
          "pause",
          pause,
        ),
      isPrivate && command("Hint", "hint", "hint"),
      isPrivate &&
        state.solved &&
        tool("Values", "values", () => sitting.choose({ values: !choices.values }), {
          "aria-pressed": `${choices.values}`,
        }),
      state.scene.near_player !== null && tool("Flip", "flip", flip),
      hasSides && command("Draw", "draw", "offer_draw", draw),
      hasSides &&
        (state.can.includes("abort")
          ? command("Abort", "close", "abort")
          : command("Resign", "flag", "resign", () => resign(sitting))),
      !isContested && tool("Annotate", "note", () => moveMenu(sitting, sitting.node)),
      !isContested && tool("Edit", "pencil", () => go(from(sitting, "editor"))),
      !isContested &&
        tool("Play on", "play", () => go(from(sitting, "new")), { disabled: !sitting.can("hint") }),
      tool("More", "more", () => more(sitting)),
    ];
  }
}

/** @param {Sitting} sitting @param {string} kind */
export function downloadButton({ state, address }, kind = "", isReviewed = false) {
  const place = state.guest ? address.replace("invite", "invitations") : `/games/${state.id}`;
  const [label, query] = isReviewed
    ? ["Download with the review", "?review=true"]
    : ["Download", ""];
  return button(label, `/api${place}/download${query}`, {
    icon: "download",
    download: true,
    class: kind,
  });
}

/** @param {Sitting} sitting */
function resign(sitting) {
  if (sitting.own !== null)
    return confirm("Resign this game?", "Resign", () => sitting.send("resign"));
  const answers = sitting.state.roles.map((role, side) =>
    button(`${sitting.nameOf(side) || role} resigns`, () => sitting.send("resign", { side }), {
      class: "danger",
    }),
  );
  return dialog(
    "Who resigns?",
    h("div", { class: "row" }, answers),
    button("Cancel", () => {}),
  );
}

/** The address of another view, at this position. @param {Sitting} sitting @param {string} view */
function from({ state: { game, position } }, view) {
  return `/${view}/${game}?${new URLSearchParams({ position })}`;
}

/** @param {Sitting} sitting */
function more(sitting) {
  const { state, choices, node, isContested } = sitting;
  const isHelped = sitting.can("analyse");
  const { mainLine } = sitting;
  const isReviewed = mainLine.length > 0 && mainLine.every(({ review }) => review);
  /** @param {string} label @param {"answers" | "premoves" | "sound"} name */
  const preferred = (label, name) =>
    toggle(label, preference(name) === "on", (on) => {
      prefer(name, on ? "on" : "off");
      sitting.choose();
    });
  const entries = [
    isHelped &&
      !state.solitaire &&
      toggle("Evaluation bar", choices.evaluation, (evaluation) => sitting.choose({ evaluation })),
    isHelped &&
      toggle("The value of every move", choices.values, (values) => sitting.choose({ values })),
    isHelped &&
      !state.solved &&
      toggle("A grade for each move", choices.grades, (grades) => sitting.choose({ grades })),
    sitting.tab === "review" && preferred("Show my better moves at once", "answers"),
    isContested && sitting.own !== null && preferred("Premoves", "premoves"),
    preferred("Sounds", "sound"),
    sitting.can("play_best") &&
      item(state.playable ? "Play the best move" : "Move now", "next", () =>
        sitting.goOnFromHere(() => sitting.send("play_best")),
      ),
    sitting.can("pause") && !state.paused && item("Pause", "pause", () => sitting.send("pause")),
    isHelped && isContested && item("Analyse a copy", "analysis", () => analyseCopy(sitting)),
    sitting.mayComment &&
      item("Comment on this move", "pencil", () => sitting.choose({ commenting: node.id })),
    sitting.owns("retag") && item("Edit the tags", "note", () => editTags(sitting)),
    sitting.owns("restore") &&
      state.deleted.length > 0 &&
      item("Bring back what was deleted", "undo", () => bringBack(sitting)),
    item("Copy the position", "copy", () => copy(state.position)),
    downloadButton(sitting, "quiet"),
    isReviewed && downloadButton(sitting, "quiet", true),
    session.trusted && item("Save on the host", "download", () => saveOnHost(state.id)),
    item("Rules", "help", () => showRules(sitting)),
    item("New game", "play", `/new/${state.game}`),
  ];
  dialog("More", h("div", { class: "menu" }, entries));
}

/** @param {Sitting} sitting */
async function analyseCopy(sitting) {
  const { game, start } = sitting.state;
  const moves = sitting.pathTo(sitting.node).map(({ move }) => move);
  const { id } = await ask("POST", "games", { game, start, moves, analysis: true });
  go(`/game/${id}`);
}

/** @param {Sitting} sitting */
function bringBack(sitting) {
  const entries = sitting.state.deleted.map(({ node, comment, title }) => {
    const restore = () =>
      comment
        ? sitting.send("comment", { node, text: comment })
        : sitting.send("restore", { node });
    return button(title, restore, { icon: comment ? "pencil" : "undo", class: "quiet" });
  });
  dialog("Bring back", h("div", { class: "menu" }, entries));
}

/** @param {number} id */
function saveOnHost(id) {
  const path = h("input", { required: true, autofocus: true });
  const save = async () => {
    await ask("POST", `games/${id}/save`, { path: path.value });
    box.close();
    toast("Saved");
  };
  const box = dialog(
    "Save on the host",
    form(
      { class: "stack" },
      save,
      field("File", path, "A name that ends in .json keeps the players too."),
      submit("Save"),
    ),
  );
}
