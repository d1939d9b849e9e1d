// The person's choices, the host's engines, and what the server takes on.

import { fill, h } from "../../../drawing/dom.js";
import { prefer, preference } from "../preferences.js";
import { ask, changeSettings, session } from "../server.js";
import { button, chips, field, form, select, submit, toggle } from "../widgets.js";

const MOVE_TIMES = [0.2, 1, 3, 10, 30];
/** @type {Pair<string>[]} */
const PACES = [
  ["0", "At once"],
  ["0.3", "After a moment"],
  ["1", "After a second"],
  ["2", "After two seconds"],
];

/** @returns {Promise<Page>} */
export async function open() {
  const { settings } = session;
  const name = h("input", {
    value: settings.name,
    maxlength: 60,
    input: () => changeSettings({ name: name.value.replace(/\p{Cc}/gu, " ").trim() }),
  });
  const paces = [...PACES];
  if (!paces.some(([seconds]) => Number(seconds) === settings.pace))
    paces.push([`${settings.pace}`, `After ${settings.pace} seconds`]);
  const pace = select(paces, `${settings.pace}`, {
    change: () => changeSettings({ pace: Number(pace.value) }),
  });
  const times = [...new Set([...MOVE_TIMES, settings.move_time])].sort((a, b) => a - b);
  const time = select(
    times.map((n) => [`${n}`, n === 1 ? "1 second" : `${n} seconds`]),
    `${settings.move_time}`,
    {
      change: () => changeSettings({ move_time: Number(time.value) }),
    },
  );
  const element = h(
    "div",
    { class: "page narrow" },
    h("h1", {}, "Settings"),
    h(
      "div",
      { class: "stack sheet" },
      chips(
        "Look",
        [
          ["auto", "Like this device"],
          ["light", "Light"],
          ["dark", "Dark"],
        ],
        preference("theme"),
        (theme) => prefer("theme", theme),
      ),
      toggle("Sounds", preference("sound") === "on", (on) => prefer("sound", on ? "on" : "off")),
      field(
        "Your name",
        name,
        "It goes on your games, and tells which side was yours in an imported one.",
      ),
      field("The computer replies", pace),
      field(
        "Thinking time at full strength",
        time,
        "For each move, when there is no clock. Other engines get the same.",
      ),
    ),
    engines(),
    limits(),
  );
  return { title: "Settings", element };
}

function engines() {
  const list = h("div");
  const command = h("input", { required: true, spellcheck: "false" });
  /** @param {string} method @param {object} body */
  async function change(method, body) {
    Object.assign(session, await ask(method, "engines", body));
    command.value = "";
    draw();
  }
  function draw() {
    const rows = session.engines.map((name) =>
      h(
        "li",
        {},
        h("span", { class: "about" }, name),
        session.trusted &&
          button(`Remove ${name}`, () => change("DELETE", { name }), {
            icon: "bin",
            class: "bare quiet",
          }),
      ),
    );
    fill(list, rows.length ? h("ul", { class: "list" }, rows) : h("p", {}, "None is listed."));
  }
  draw();
  return h(
    "div",
    { class: "stack sheet" },
    h("h2", {}, "Other chess engines"),
    list,
    session.trusted
      ? form(
          { class: "row" },
          () => change("POST", { command: command.value }),
          field("A UCI engine’s path or command", command),
          submit("Add"),
        )
      : h(
          "small",
          {},
          session.desktop
            ? "To add one, quit, and start Zermelo from a terminal as: zermelo play --web --trust-visitors"
            : "The host lists them in the terminal interface, or here after starting with --trust-visitors.",
        ),
  );
}

function limits() {
  const {
    upload_bytes,
    storage_bytes,
    visitors,
    requests_a_second,
    searches,
    reviews,
    tournaments,
    move_seconds,
    import_seconds,
    bad_games,
    tournament_games,
  } = session.limits;
  const shared = (/** @type {Pair<number>} */ [own, all]) => `${own} for you, ${all} in all`;
  const rows = [
    ["An upload or paste", `${upload_bytes / 1e6} MB`],
    ...(session.at_home
      ? []
      : [
          ["Your library", `${storage_bytes / 1e6} MB`],
          ["An engine’s move", `${move_seconds} seconds`],
          ["An import", `${import_seconds} seconds`],
          ["Games in a tournament", `${tournament_games}`],
        ]),
    ["More bad games than good in an import", bad_games.toLocaleString("en")],
    ["Guests at once", `${visitors}`],
    ["Searches at once", shared(searches)],
    ["Reviews at once", shared(reviews)],
    ["Tournaments at once", shared(tournaments)],
    ["Requests a second", `${requests_a_second}`],
  ];
  const body = h(
    "tbody",
    {},
    rows.map(([what, most]) => h("tr", {}, h("th", { scope: "row" }, what), h("td", {}, most))),
  );
  return h(
    "div",
    { class: "stack sheet" },
    h("h2", {}, "This server’s limits"),
    h("table", {}, body),
  );
}
