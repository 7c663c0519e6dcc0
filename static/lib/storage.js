// Local storage, which a browser may refuse: the page then works and forgets.

/** @param {string} key */
const scoped = (key) => `shopdesk:${new URL('../../', import.meta.url).pathname}:${key}`;

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(scoped(key));
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    localStorage.setItem(scoped(key), value);
  } catch {}
}
