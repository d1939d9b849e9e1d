// A review of many games. Each is stored as it is done, so leaving the page loses little.

import { counted, fill, h } from "../../../drawing/dom.js";
import { go } from "../router.js";
import { session } from "../server.js";
import { button, field, form, submit } from "../widgets.js";
import { changed, fetched, number } from "./shared.js";

/** @param {URLSearchParams} query @returns {Promise<Page>} */
export async function open(query) {
  const stopper = new AbortController();
  const response = await fetched(`library/chosen/review?${query}`, {
    method: "POST",
    signal: stopper.signal,
  });
  const status = h("p", { role: "status" });
  const bar = h("progress", { value: 0, "aria-label": "Games reviewed" });
  const faults = h("ul", { class: "faults" });
  const summary = h("div", { class: "sheet stack", hidden: true });
  const list = h("ul", { class: "list" });
  const control = h(
    "div",
    {},
    button("Stop", () => stopper.abort()),
  );
  let [total, isDone] = [0, false];

  /** @param {SeasonNews} news */
  function hear(news) {
    total = news.total ?? total;
    [bar.max, bar.value] = [total, news.progress ?? bar.value];
    list.append(...(news.games ?? []).map(row));
    faults.append(...(news.faults ?? []).map((fault) => h("li", {}, fault)));
    let text = `Reviewing game ${number(Math.min(total, Math.floor(bar.value) + 1))} of ${number(total)}…`;
    if (news.is_done) {
      isDone = true;
      const recalled = news.recalled ? ` ${number(news.recalled)} had been reviewed before.` : "";
      text = `${counted(list.children.length, "game")} reviewed.${recalled}`;
      summary.hidden = false;
      fill(summary, news.headline ? summed(news.headline, news.tables ?? []) : askForPlayer(query));
    }
    if (status.textContent !== text) status.textContent = text;
  }

  read(response, hear).then(() => {
    bar.hidden = true;
    fill(control, !isDone && button("Carry on", () => go(location.href), { class: "primary" }));
    if (!isDone) fill(status, "The review has stopped. The games that were done are stored.");
  });
  const element = h(
    "div",
    { class: "page narrow season" },
    h("header", {}, h("h1", {}, "Review"), control),
    status,
    bar,
    faults,
    summary,
    list,
    button("Library", "/library", { icon: "library", class: "quiet" }),
  );
  return { title: "Review", element, close: () => stopper.abort() };
}

/** A line at a time, until the answer ends or breaks off. @param {Response} response @param {(news: SeasonNews) => void} hear */
async function read({ body }, hear) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (true) {
    const text = (await reader?.read().catch(() => {}))?.value;
    if (text === undefined) return;
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) hear(JSON.parse(line));
  }
}

/** @param {SeasonGame} game */
function row({ id, heading, occasion, accuracy }) {
  const figures = accuracy.map((each) => each?.toFixed(1) ?? "–").join(" and ");
  const facts = [occasion, `accuracy ${figures}`].filter(Boolean).join(" · ");
  const about = h("span", { class: "about" }, h("b", {}, heading), h("small", {}, facts));
  return h("li", {}, h("a", { href: `/game/${id}/review` }, about));
}

/** @param {string[]} headline @param {string[][][]} tables */
function summed([title, errors], tables) {
  const drawn = tables.map(([heads, ...rows]) =>
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          heads.map((text) => h("th", { scope: "col" }, text)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map(([name, ...cells]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, name),
            cells.map((text) => h("td", {}, text)),
          ),
        ),
      ),
    ),
  );
  return [h("div", {}, h("h2", {}, title), h("small", {}, errors)), ...drawn];
}

/** @param {URLSearchParams} query */
function askForPlayer(query) {
  const player = h("input", { value: session.settings.name, required: true });
  const send = () => go(`/library/review?${changed(query, { player: player.value })}`);
  return [
    h(
      "p",
      {},
      "Name a player, to see their accuracy, their usual mistakes and their time trouble.",
    ),
    form({ class: "row" }, send, field("Player", player), submit("Sum up")),
  ];
}
