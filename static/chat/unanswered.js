// The message under way outlasts a reload of its tab, so that it can be sent again under the same
// request_id if the server never had it or never answered. A browser may refuse the storage.

/** @typedef {import('./conversation.js').Outgoing} Outgoing */

const KEY = 'shopdesk:unanswered';

/** @param {string | null | undefined} session @param {Outgoing} [outgoing] */
export function keepUnanswered(session, outgoing) {
  try {
    if (outgoing && Number.isFinite(outgoing.after)) {
      const { body, after } = outgoing;
      sessionStorage.setItem(KEY, JSON.stringify({ session, body, after }));
    } else {
      sessionStorage.removeItem(KEY);
    }
  } catch {}
}

/** @param {string | null} [current] the session @returns {Outgoing | undefined} */
export function recallUnanswered(current) {
  try {
    const { session, body, after } = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
    if (!body || session !== current) return;
    const error = new Error('This message has not been answered.');
    return { body, after, answer: '', running: false, error };
  } catch {}
}
