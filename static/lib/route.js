// Hash routes: "#/inbox/TKT-1?status=open".

import { useState } from '../vendor/preact.js';
import { useWindowEvent } from './hooks.js';

function currentRoute() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/);
  try {
    const segments = path.split('/').filter(Boolean).map(decodeURIComponent);
    return { segments, query: Object.fromEntries(new URLSearchParams(query)) };
  } catch {
    return { segments: [], query: {} };
  }
}

export function useRoute() {
  const [, setHash] = useState(location.hash);
  useWindowEvent('hashchange', () => setHash(location.hash));
  return currentRoute();
}

/** @param {string} path such as "inbox/TKT-1" @param {Record<string, any>} [query] */
export function href(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, v]) => (v ?? '') !== ''));
  return `#/${path}${search.size ? `?${search}` : ''}`;
}

/** @param {string} path @param {Record<string, any>} [query] @param {{replace?: boolean}} [how] */
export function navigate(path, query, { replace } = {}) {
  if (replace) location.replace(href(path, query));
  else location.hash = href(path, query);
}
