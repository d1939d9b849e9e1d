// The foot of a long list.

import { counted, h } from "../../../drawing/dom.js";
import { button } from "../widgets.js";

/**
 * @param {{page: number, pages: number, total: number}} place
 * @param {(page: number) => string} address @param {string} noun @param {string} nothing What to say of an empty list.
 * @param {Pair<string>} ways What the page before and the page after are called.
 */
export function paging({ page, pages, total }, address, noun, nothing, ways = ["Newer", "Older"]) {
  const count =
    counted(total, noun) +
    (pages > 1 ? `, page ${page.toLocaleString("en")} of ${pages.toLocaleString("en")}` : "");
  return h(
    "div",
    { class: total ? "paging" : "empty" },
    page > 1 && button(ways[0], address(page - 1), { icon: "back" }),
    h("p", { role: "status" }, total ? count : nothing),
    page < pages && button(ways[1], address(page + 1), { icon: "next" }),
  );
}
