// The pace of a puzzle or a drill, and when it comes back.

import { counted } from "../../../drawing/dom.js";

/** Milliseconds for which a wrong move, or one that is about to be answered, stays on the board. */
const BEAT = 600;

/** @param {number} moment In seconds since 1970. */
export function when(moment) {
  const minutes = Math.max(1, Math.round((moment - Date.now() / 1000) / 60));
  const hours = Math.round(minutes / 60);
  return `in ${minutes < 90 ? counted(minutes, "minute") : hours < 24 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day")}`;
}

export function beat() {
  return new Promise((resume) => setTimeout(resume, BEAT));
}
