// The browser's storage, which it may refuse: the page then works and forgets.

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

/** @param {string} key @returns {any} what this tab last kept there, or null */
export function recallInTab(key) {
  try {
    return JSON.parse(sessionStorage.getItem(scoped(key)) ?? 'null');
  } catch {
    return null;
  }
}

/** Keeps a value over a reload, until the tab is closed. @param {string} key @param {any} value */
export function rememberInTab(key, value) {
  try {
    sessionStorage.setItem(scoped(key), JSON.stringify(value));
  } catch {}
}
