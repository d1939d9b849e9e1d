// The library's views: the list of games, a player's report, a review of many, and ways to a board.

import { h } from "../../../drawing/dom.js";
import { keepExplorersFilters, only, PEOPLE, styled } from "../library/shared.js";
import { go } from "../router.js";
import { ask, Refusal } from "../server.js";

/** @param {URL} url @returns {Promise<Page>} */
export async function open({ pathname, searchParams: query }) {
  const [, , view = "", id] = pathname.split("/");
  await styled();
  switch (view) {
    case "":
      return (await import("../library/list.js")).open(query);
    case "report":
      return (await import("../library/report.js")).open(query);
    case "review":
      return (await import("../library/season.js")).open(query);
    case "explore":
      return leaveFor(await explorer(query));
    case "game": {
      const { node } = await ask("GET", `games/${id}/reaches?${query}`);
      return leaveFor(`/game/${id}/analysis#${node}`);
    }
    default:
      throw new Refusal("There is no page at this address.");
  }
}

/** A new analysis board at the query's position, whose explorer has its filters. @param {URLSearchParams} query */
async function explorer(query) {
  const { game, start, moves } = await ask("GET", `library/line?${query}`);
  const { id } = await ask("POST", "games", { game, start, moves, analysis: true });
  keepExplorersFilters(only(query, PEOPLE));
  localStorage.removeItem("explorer");
  return `/game/${id}`;
}

/** @param {string} address */
function leaveFor(address) {
  go(address, { replace: true });
  return { title: "", element: h("div") };
}
