/** @file Texts on this device. Those that the browser will not store are kept until the page closes. */

/** @type {Map<string, ?string>} Null stands for a removal. */
const unsaved = new Map();
/** @type {(isSaved: boolean) => void} */
let report = () => {};

/** @param {(isSaved: boolean) => void} listener It is told after every write whether all is stored. */
export function onWrite(listener) {
  report = listener;
}

/** Even naming `localStorage` throws where it is blocked. */
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

export const read = (key) =>
  unsaved.has(key) ? unsaved.get(key) : attempt(() => localStorage.getItem(key), null);

export const keys = () => [...new Set([...attempt(() => Object.keys(localStorage), []), ...unsaved.keys()])];

/** Earlier failures are tried again, since there may be room by now. */
export function write(key, text) {
  unsaved.set(key, text);
  for (const [each, value] of unsaved) {
    attempt(() => {
      if (value === null) localStorage.removeItem(each);
      else localStorage.setItem(each, value);
      unsaved.delete(each);
    });
  }
  report(unsaved.size === 0);
}
