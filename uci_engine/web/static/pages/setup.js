// A new game, with every choice: opponent, side, clock and parameters.

import { fill, h } from "../../../drawing/dom.js";
import { picture } from "../../../drawing/picture.js";
import { go } from "../router.js";
import { enginePicker, HUMAN } from "../seats.js";
import { ask, changeSettings, gameOf, Refusal, session } from "../server.js";
import { button, chips, field, form, select, sentence, submit } from "../widgets.js";
import { parameterFields, specIn } from "./parameters.js";

/** @type {Pair<string>[]} */
const MODES = [
  ["one", "The computer"],
  ["two", "A friend here"],
  ["invite", "A friend, by link"],
  ["watch", "Watch two engines"],
];
const CLOCKS = [
  [1, 0],
  [3, 0],
  [3, 2],
  [5, 0],
  [5, 3],
  [10, 0],
  [10, 5],
  [15, 10],
  [30, 0],
  [60, 30],
];

/** @param {URL} url @returns {Promise<Page>} */
export async function open(url) {
  const { settings } = session;
  const game = await gameOf(specIn(url));
  const start = url.searchParams.get("position");
  const spec =
    start || specIn(url).includes(":") ? specIn(url) : (settings.specs[game.name] ?? game.name);
  /** @type {Described} */
  let shown = await ask("POST", "position", { game: spec, position: start, shuffled: true });
  /** @type {string} */
  let mode = settings.mode;
  // Until a side is chosen, it is the one that can win with these parameters.
  let isSideChosen = Boolean(start) || game.name in settings.sides;
  let side = `${start ? shown.mover : (settings.sides[game.name] ?? shown.favoured_side)}`;

  const preview = h("div", { class: "preview" });
  const heading = h("h1");
  const fault = h("p", { class: "verdict", role: "alert" });
  const rules = button("Rules", "/", { icon: "help", class: "quiet" });
  const parameters = parameterFields(game, spec, reread);
  const modes = chips("Opponent", MODES, mode, (chosen) => {
    mode = chosen;
    reveal();
  });
  modes.classList.add("square");
  const sides = chips(
    "You play",
    [
      ["0", game.roles[0]],
      ["1", game.roles[1]],
      ["either", "Either"],
    ],
    side,
    (chosen) => {
      side = chosen;
    },
  );
  // Pressing the side that is already offered changes nothing, but is a choice all the same.
  sides.addEventListener("click", ({ target }) => {
    isSideChosen ||= target instanceof HTMLInputElement;
  });
  const opponent = enginePicker("Strength", game, settings.opponent);
  const watched = [settings.opponent, settings.rival].map((seat, n) =>
    enginePicker(game.roles[n], game, seat, { adaptive: false }),
  );
  const clock = clockPicker(settings.clock);

  /** @returns {Promise<boolean>} Whether the parameters make a game. */
  async function reread() {
    const wanted = parameters.spec();
    try {
      const described = await ask("POST", "position", { game: wanted, shuffled: true });
      if (wanted === parameters.spec()) shown = described;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(fault, sentence(error.message)).scrollIntoView({ block: "center" });
      return false;
    }
    fill(fault);
    reveal();
    return true;
  }

  function reveal() {
    const { solitaire, scene, title } = shown;
    fill(preview, picture(scene, { label: "The starting position" }));
    fill(heading, start ? `${title}: play on from here` : title);
    rules.setAttribute("href", `/rules/${shown.game}`);
    if (!isSideChosen) {
      side = `${shown.favoured_side}`;
      sides.querySelectorAll("input")[shown.favoured_side].checked = true;
    }
    modes.hidden = solitaire;
    sides.hidden = solitaire || mode === "two" || mode === "watch";
    opponent.show(!solitaire && mode === "one");
    for (const picker of watched) picker.show(!solitaire && mode === "watch");
  }

  async function begin() {
    if (!start && !(await reread())) return;
    const own = side === "either" ? Math.round(Math.random()) : Number(side);
    const chosen = shown.solitaire ? "two" : mode;
    const against = opponent.seat();
    /** @type {Record<string, Seat[]>} */
    const seating = {
      one: own ? [against, HUMAN] : [HUMAN, against],
      two: [HUMAN, HUMAN],
      watch: watched.map(({ seat }) => seat()),
    };
    const { id } = await ask("POST", "games", {
      game: shown.game,
      start,
      clock: clock.value(),
      seats: seating[chosen],
      invite: chosen === "invite" ? 1 - own : null,
    });
    /** @type {Partial<Settings>} */
    const players =
      chosen === "one"
        ? { mode: "one", opponent: against }
        : chosen === "watch"
          ? { rival: watched[1].seat() }
          : {};
    await changeSettings({
      ...players,
      clock: clock.value(),
      ...(!start && { specs: { ...settings.specs, [game.name]: shown.game } }),
      ...(isSideChosen &&
        !(start || sides.hidden || side === "either") && {
          sides: { ...settings.sides, [game.name]: own ? 1 : 0 },
        }),
    });
    go(`/game/${id}`);
  }

  reveal();
  const choices = form(
    { class: "stack sheet" },
    begin,
    h("header", {}, heading, rules),
    modes,
    opponent.element,
    watched.map(({ element }) => element),
    sides,
    clock.element,
    !start && parameters.element,
    fault,
    submit("Start the game"),
  );
  return {
    title: `New game of ${shown.title}`,
    element: h("div", { class: "page pair" }, preview, choices),
  };
}

/** @param {string} usual Seconds and increment, as in 300+2. */
function clockPicker(usual) {
  const presets = CLOCKS.map(clockChoice);
  const isOther = Boolean(usual) && !presets.some(([value]) => value === usual);
  const kind = select(
    [["", "No clock"], ...presets, ["other", "Another clock…"]],
    isOther ? "other" : usual,
  );
  const [seconds = 600, added = 0] = usual ? usual.split("+").map(Number) : [];
  /** @param {number} value @param {number} max */
  const amount = (value, max) =>
    h("input", { type: "number", min: 0, max, step: "any", required: true, value });
  const [minutes, increment] = [
    amount(Number((seconds / 60).toFixed(3)), 24 * 60),
    amount(added, 3600),
  ];
  const other = h(
    "div",
    { class: "row" },
    field("Minutes each", minutes),
    field("Seconds more a move", increment),
  );
  const reveal = () => {
    other.hidden = minutes.disabled = increment.disabled = kind.value !== "other";
    const isNone = !(minutes.valueAsNumber || increment.valueAsNumber);
    minutes.setCustomValidity(isNone ? "A clock needs some time." : "");
  };
  const element = h(
    "div",
    { class: "stack", input: reveal, change: reveal },
    field("Clock", kind),
    other,
  );
  reveal();
  const typed = () => [Math.round(60 * minutes.valueAsNumber), increment.valueAsNumber];
  return {
    element,
    value: () => (other.hidden ? kind.value : typed().join("+").replace(/\+0$/, "")),
  };
}

/** @param {number[]} clock Minutes, and seconds added for each move. @returns {Pair<string>} */
function clockChoice([minutes, added]) {
  const each = `${minutes} minute${minutes > 1 ? "s" : ""} each`;
  return added
    ? [`${60 * minutes}+${added}`, `${each}, and ${added} seconds more for every move`]
    : [`${60 * minutes}`, each];
}
