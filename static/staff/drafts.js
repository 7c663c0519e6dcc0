// What a colleague has typed and not yet sent. It outlasts a reload, and is theirs alone.

import { recallInTab, rememberInTab } from '../lib/ui.js';

/** @type {{owner?: number, texts: Record<string, string>}} */
let kept = recallInTab('drafts') ?? { texts: {} };

/** Throws away the drafts of anyone else. @param {number} owner the signed-in colleague's id */
export function openDrafts(owner) {
  if (kept.owner === owner) return;
  kept = { owner, texts: {} };
  rememberInTab('drafts', kept);
}

/** @param {string} id */
export const readDraft = (id) => kept.texts[id] ?? '';

/** @param {string} id @param {string} text */
export function keepDraft(id, text) {
  if (text) kept.texts[id] = text;
  else delete kept.texts[id];
  rememberInTab('drafts', kept);
}
