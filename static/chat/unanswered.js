// A message that is under way, or that failed, outlasts a reload of its tab. It can then be sent
// again under the same request_id, if the server never had it or never answered.

import { recallInTab, rememberInTab } from '../lib/ui.js';

/** @typedef {import('./conversation.js').Outgoing} Outgoing */

/** @param {string | null | undefined} session @param {{outgoing?: Outgoing, unsent: Outgoing[]}} state */
export function keepUnanswered(session, { outgoing, unsent }) {
  const messages = [...unsent, ...(outgoing && Number.isFinite(outgoing.after) ? [outgoing] : [])];
  rememberInTab('unanswered', {
    session,
    messages: messages.map(({ body, after }) => ({ body, after })),
  });
}

/** @param {string | null} [session] @returns {{outgoing?: Outgoing, unsent: Outgoing[]}} */
export function recallUnanswered(session) {
  const kept = recallInTab('unanswered');
  const error = new Error('This message has not been answered.');
  const unsent = (session && kept?.session === session ? kept.messages : []).map((message) => ({
    ...message,
    answer: '',
    running: false,
    error,
  }));
  return { outgoing: unsent.pop(), unsent };
}
