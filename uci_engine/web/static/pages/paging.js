// The foot of a long list.

import { counted, h } from "../../../drawing/dom.js";
import { button } from "../widgets.js";

/**
 * @param {{page: number, pages: number, total: number}} place
 * @param {(page: number) => string} address @param {string} noun @param {string} nothing What to say of an empty list.
 */
export function paging({ page, pages, total }, address, noun, nothing) {
  const count = counted(total, noun) + (pages > 1 ? `, page ${page} of ${pages}` : "");
  return h(
    "div",
    { class: total ? "paging" : "empty" },
    page > 1 && button("Newer", address(page - 1), { icon: "back" }),
    h("p", { role: "status" }, total ? count : nothing),
    page < pages && button("Older", address(page + 1), { icon: "next" }),
  );
}
