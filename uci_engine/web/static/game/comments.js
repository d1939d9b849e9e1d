// Comments wait on this device until the server is seen to have them.

/** @typedef {{node: number, text: string, was: string}} Note `was` is the comment that it replaces. */

/** Without the commands, such as [%eval 0.3], which the server keeps apart. @param {string} comment */
export function wordsIn(comment) {
  return comment.replace(/ ?\[%[^[\]]*\]/g, "").trim();
}

/** @param {Snapshot} state @returns {Note[]} */
export function unsentComments({ key }) {
  return JSON.parse(localStorage.getItem(`comments ${key}`) ?? "[]");
}

/** @param {Snapshot} state @param {Note} note */
export function holdComment(state, note) {
  keep(state, [...unsentComments(state), note]);
}

/** Let go of each that has arrived, and of the earlier ones on its move. @param {Snapshot} state */
export function releaseComments(state) {
  const notes = unsentComments(state);
  const hasArrived = (/** @type {Note} */ { node, text, was }) => {
    const { comment = was } = state.moves[node] ?? {};
    return comment === wordsIn(text) || (comment !== was && comment.includes(wordsIn(text)));
  };
  const left = notes.filter(
    ({ node }, n) => !notes.slice(n).some((later) => later.node === node && hasArrived(later)),
  );
  if (left.length < notes.length) keep(state, left);
}

/** @param {Snapshot} state @param {Note[]} notes */
function keep({ key }, notes) {
  if (notes.length) localStorage.setItem(`comments ${key}`, JSON.stringify(notes));
  else localStorage.removeItem(`comments ${key}`);
}
