// Every view has an address. This opens the one that the browser is at.

import { fill, h } from "../../drawing/dom.js";
import { ask, Refusal, refreshSession, session } from "./server.js";
import { button, confirm, sentence, toast } from "./widgets.js";

/** @typedef {(url: URL) => Promise<{open(url: URL): Promise<Page>}>} Loader */

const PATIENCE = 600;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {Loader} */
let load;
/** @type {Page | undefined} */
let page;
let visits = 0;

/** @param {Loader} loader */
export function start(loader) {
  load = loader;
  addEventListener("popstate", show);
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (link?.origin === location.origin && isPlain && !link.hasAttribute("download")) {
      event.preventDefault();
      go(link.href);
    }
  });
  show();
}

/** @param {string} address */
export function go(address, { replace = false } = {}) {
  const isSame = new URL(address, location.href).href === location.href;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", address);
  show();
}

/** Record where a view has got to, without opening it again. @param {string} address */
export function note(address) {
  history.replaceState(null, "", address);
}

/** @param {string} title */
export function entitle(title) {
  document.title = title ? `${title} · Zermelo` : "Zermelo";
}

/** @param {string} text */
export function failure(text) {
  const home = button("Go to the games", "/", { class: "primary" });
  return h(
    "div",
    { class: "empty" },
    h("h1", {}, "That cannot be shown"),
    h("p", {}, sentence(text)),
    home,
  );
}

/** @param {string} text */
export function waiting(text) {
  return h(
    "div",
    { class: "empty", role: "status" },
    h("i", { class: "spinner" }),
    h("p", {}, text),
  );
}

async function show() {
  const url = new URL(location.href);
  if (page?.follow?.(url)) return;
  const visit = ++visits;
  page?.close?.();
  page = undefined;
  for (const open of document.querySelectorAll("dialog")) open.close();
  const slow = setTimeout(() => {
    if (visit === visits)
      fill(main, waiting("Getting ready. The very first start takes a few minutes."));
  }, PATIENCE);
  const opened = await open(url).finally(() => clearTimeout(slow));
  if (visit !== visits) return opened.close?.();
  page = opened;
  fill(main, page.element);
  entitle(page.title);
  for (const link of document.querySelectorAll(".top nav a")) {
    const isHere = link.getAttribute("href") === `/${url.pathname.split("/")[1]}`;
    link.ariaCurrent = isHere ? "page" : null;
  }
  scrollTo(0, 0);
  if (visit > 1) main.focus({ preventScroll: true });
}

/** @param {URL} url @returns {Promise<Page>} */
async function open(url) {
  try {
    const [module] = await Promise.all([load(url), greet()]);
    if (url.searchParams.has("owner"))
      throw new Refusal("The owner’s secret in this address is wrong, or is not whole.");
    return await module.open(url);
  } catch (error) {
    if (!(error instanceof Refusal)) reportError(error);
    return { title: "", element: failure(/** @type {Error} */ (error).message) };
  }
}

async function greet() {
  const isFirst = !session.settings;
  try {
    await refreshSession();
  } catch (error) {
    // A board waits for the server by itself.
    if (isFirst) throw error;
    return;
  }
  if (session.warnings?.length) toast(session.warnings.join(" "));
  showNotices();
  if (session.desktop && !document.querySelector(".top nav button")) {
    const leave = () => confirm("Quit Zermelo?", "Quit", quit);
    const item = button("Quit", leave, { icon: "power", class: "quiet", title: "Quit" });
    document.querySelector(".top nav")?.append(item);
  }
}

/** What has happened to the library stays in sight. */
function showNotices() {
  const element = /** @type {HTMLElement} */ (document.getElementById("notices"));
  const { fault, damage } = session;
  const dismiss = async () => {
    await ask("DELETE", "damage");
    session.damage = "";
    showNotices();
  };
  element.hidden = !(fault || damage);
  fill(
    element,
    h("p", { role: "alert" }, fault || damage),
    damage && button("Dismiss", dismiss, { icon: "close", class: "bare quiet" }),
  );
}

async function quit() {
  await ask("POST", "quit");
  visits++;
  page?.close?.();
  page = undefined;
  document.querySelector(".top")?.remove();
  entitle("");
  const advice = "You can close this tab. To carry on where you left off, open Zermelo again.";
  fill(main, h("div", { class: "empty" }, h("h1", {}, "Zermelo has stopped"), h("p", {}, advice)));
}
