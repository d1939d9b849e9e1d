// Talking to the server, and remembering what it has said that seldom changes.

const FIRST_RETRY = 250;
const LAST_RETRY = 3000;

/** Something that the person is to be told, and no fault of the page's. */
export class Refusal extends Error {
  /** Whether a limit was reached, so that the same request may succeed later. */
  isPassing = false;
}

/**
 * @param {string} method @param {string} path Below /api/.
 * @param {unknown} [body] A Blob goes as it is, and anything else as JSON.
 * @param {RequestInit} options
 */
export async function ask(method, path, body, options = {}) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api/${path}`, { method, body: sent, ...options }).catch(() => {
    throw new Refusal("The server cannot be reached.");
  });
  if (response.ok) return response.json();
  throw Object.assign(new Refusal(await response.text()), { isPassing: response.status === 429 });
}

export const session = /** @type {Session} */ ({});

/** Changes go one after another, so that the latest is the one that stays. */
let saving = Promise.resolve();
/** @type {Partial<Settings>} */
let unsent = {};

async function sendSettings() {
  const values = unsent;
  unsent = {};
  if (Object.keys(values).length) await ask("PATCH", "settings", values, { keepalive: true });
}
addEventListener("pagehide", sendSettings);

/** @param {Partial<Settings>} values */
export function changeSettings(values) {
  Object.assign(session.settings, values);
  Object.assign(unsent, values);
  const saved = saving.then(sendSettings);
  saving = saved.catch(() => {});
  return saved;
}

/** Another tab, or the terminal, may have changed the settings. */
export async function refreshSession() {
  await saving;
  Object.assign(session, await ask("GET", "session"));
}

/** @type {Game[] | undefined} */
let games;

export async function catalogue() {
  games ??= /** @type {Game[]} */ (await ask("GET", "catalogue"));
  return games;
}

/** @param {string} spec A game's name, with or without parameters. */
export async function gameOf(spec) {
  const game = (await catalogue()).find(({ name }) => name === spec.split(":")[0]);
  if (!game) throw new Refusal(`There is no game called “${spec}”.`);
  if (spec === game.name) return game;
  return /** @type {Game} */ (await ask("GET", `catalogue/${encodeURIComponent(spec)}`));
}

/**
 * @typedef {object} Listener
 * @property {(changes: any, isFirst: boolean) => void} changed `isFirst` on each connection.
 * @property {(text: string) => void} waiting
 * @property {(text: string) => void} closed
 * @property {(text: string) => void} [refused]
 * @property {(outcome: {address?: string}) => void} [taken]
 * @property {(address: string) => void} [moved]
 */

/** A websocket that comes back by itself, until the server gives a reason for closing it. */
export class Channel {
  /** @type {WebSocket | undefined} */
  #socket;
  #isOver = false;
  #retry = FIRST_RETRY;
  #path;
  #listener;

  /** @param {string} path Below /ws/. @param {Listener} listener */
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
    this.#connect();
  }

  /** @param {Command} command */
  send(command) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
    else this.#listener.refused?.("That has to wait until the server is back.");
  }

  close() {
    this.#isOver = true;
    this.#socket?.close();
  }

  #connect() {
    if (this.#isOver) return;
    const listener = this.#listener;
    let isFirst = true;
    let absence = "Reconnecting… Nothing is lost.";
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/${this.#path}`);
    this.#socket.onmessage = ({ data }) => {
      if (this.#isOver) return;
      const { changes, refused, taken, waiting, busy, moved, closed } = JSON.parse(data);
      this.#retry = busy ? LAST_RETRY : FIRST_RETRY;
      if (busy) absence = `${busy} This one opens when there is room.`;
      if (changes) listener.changed(changes, isFirst);
      isFirst &&= !changes;
      if (refused) listener.refused?.(refused);
      if (taken) listener.taken?.(taken);
      if (waiting) listener.waiting(waiting);
      if (moved || closed) this.close();
      if (moved) listener.moved?.(moved);
      if (closed) listener.closed(closed);
    };
    this.#socket.onclose = () => {
      if (this.#isOver) return;
      listener.waiting(absence);
      setTimeout(() => this.#connect(), this.#retry);
      this.#retry = Math.min(2 * this.#retry, LAST_RETRY);
    };
  }
}
