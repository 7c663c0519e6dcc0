// One turn over the event stream, retried until it has ended properly.

import { ApiError, request } from '../lib/api.js';

const ATTEMPTS = 5;
const WORTH_RETRYING = [0, 409, 429, 502, 503, 504];
// The server sends heartbeats, so a longer silence is a dead connection.
const SILENCE_MS = 60_000;

/** The events of a reply, until it ends or breaks. @param {Response} response */
async function* readEvents(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (;;) {
    const watchdog = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    clearTimeout(watchdog);
    if (value === undefined) return;
    const frames = (rest + value).split('\n\n');
    rest = frames.pop() ?? '';
    for (const frame of frames) {
      if (frame.startsWith('data: ')) yield JSON.parse(frame.slice('data: '.length));
    }
  }
}

/** @param {object} body @param {(event: any) => void} onEvent */
async function attemptTurn(body, onEvent) {
  for await (const event of readEvents(await request('api/chat', { body }))) {
    if (event.type === 'done') return event;
    if (event.type === 'error') throw new Error(event.message);
    onEvent(event);
  }
  // A worker that dies looks like a clean end of the stream.
  throw new ApiError('The connection was cut before the answer was complete.', 0);
}

/**
 * Resolves to the `done` event. The body's request_id makes a second attempt harmless.
 * @param {object} body
 * @param {(event: any) => void} onEvent is also given {type: 'retry', reason, seconds}
 */
export async function runTurn(body, onEvent) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await attemptTurn(body, onEvent);
    } catch (error) {
      if (attempt === ATTEMPTS || !WORTH_RETRYING.includes(error.status)) throw error;
      const seconds = error.retryAfter || 2 ** (attempt - 1);
      onEvent({ type: 'retry', reason: error.message, seconds });
      // The jitter keeps customers who were turned away together from coming back together.
      await new Promise((wake) => setTimeout(wake, seconds * 1000 + Math.random() * 300));
    }
  }
}
