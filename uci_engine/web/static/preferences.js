// Choices that belong to the device, and not to the person's library.

const USUAL = {
  theme: "auto",
  sound: "on",
  premoves: "on",
  lines: "3",
  // A finger needs so much room for each move that whole lines would fill a phone.
  folded: matchMedia("(pointer: coarse)").matches ? "on" : "off",
  answers: "off",
};

/** @param {keyof typeof USUAL} name */
export function preference(name) {
  return localStorage.getItem(name) ?? USUAL[name];
}

/** @param {keyof typeof USUAL} name @param {string} value */
export function prefer(name, value) {
  localStorage.setItem(name, value);
  applyTheme();
}

export function applyTheme() {
  document.documentElement.dataset.theme = preference("theme");
}
