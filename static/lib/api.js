// Calls to the server. Paths are relative ("api/shop"), so the site also works under a sub-path.

const ROOT = new URL('../../', import.meta.url);

/** A refusal or a failed connection (status 0); `message` is fit to show. */
export class ApiError extends Error {
  /** @param {string} message @param {number} status @param {number} [retryAfter] seconds */
  constructor(message, status, retryAfter = 0) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

let csrfToken = '';

/** @param {string} token sent with every later write */
export function setCsrfToken(token) {
  csrfToken = token;
}

/**
 * The absolute address of a path. Empty query values are left out.
 * @param {string} path @param {Record<string, any>} [query]
 */
export function url(path, query = {}) {
  const address = new URL(path, ROOT);
  for (const [name, value] of Object.entries(query)) {
    if ((value ?? '') !== '') address.searchParams.set(name, value);
  }
  return address.href;
}

/** @param {Response} response */
async function refusal(response) {
  const body = await response.json().catch(() => null);
  const message = body?.error ?? `The server answered with status ${response.status}.`;
  return new ApiError(message, response.status, Number(response.headers.get('Retry-After')) || 0);
}

// Writes whose outcome is not known yet, by method and address. To send the same one again, after a
// lost reply or with a second tap, repeats its Idempotency-Key, so that the server does it once.
const unsettled = new Map();
const REPEAT_WITHIN_MS = 15 * 60_000;
// What the page had seen. A refresh changes these without making it another action.
const GUARDS = ['last_reply_id', 'revision', 'seen'];

/** What makes two bodies the same action. @param {any} body */
function gist(body) {
  return JSON.stringify(body, (name, value) => {
    if (value instanceof FormData) return [...value];
    if (value instanceof Blob) return [value.size, value instanceof File && value.name];
    return GUARDS.includes(name) ? undefined : value;
  });
}

/** @param {string} target @param {any} body @returns {{key: string, body: any}} */
function attempt(target, body) {
  const last = unsettled.get(target);
  if (last && last.gist === gist(body) && Date.now() - last.at < REPEAT_WITHIN_MS) return last;
  // Not randomUUID(), which a page served over plain HTTP lacks.
  const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
  unsettled.set(target, { key, body, gist: gist(body), at: Date.now() });
  return { key, body };
}

const unreachable = () => {
  throw new ApiError('The server cannot be reached. Check your connection.', 0);
};

/**
 * @typedef {object} Call
 * @property {string} [method] POST if there is a body, else GET
 * @property {any} [body] sent as JSON, unless it is a FormData or a Blob
 * @property {Record<string, any>} [query]
 * @property {AbortSignal} [signal]
 */

/**
 * @template T
 * @param {string} path @param {Call} call @param {(response: Response) => Promise<T>} read
 */
async function send(path, { body, query, signal, method = body ? 'POST' : 'GET' }, read) {
  const headers = new Headers();
  const target = `${method} ${url(path, query)}`;
  const write = method !== 'GET' && csrfToken ? attempt(target, body) : undefined;
  const settle = () => unsettled.get(target)?.key === write?.key && unsettled.delete(target);
  if (write) {
    headers.set('X-CSRF-Token', csrfToken);
    headers.set('Idempotency-Key', write.key);
    body = write.body;
  }
  if (body && !(body instanceof FormData || body instanceof Blob)) {
    headers.set('Content-Type', 'application/json');
    body = JSON.stringify(body);
  }
  const response = await fetch(url(path, query), { method, headers, body, signal }).catch(
    unreachable,
  );
  if (response.status === 401) dispatchEvent(new Event('unauthorized'));
  if (!response.ok) {
    if (response.status < 500) settle();
    throw await refusal(response);
  }
  const result = await read(response).catch(unreachable);
  settle();
  return result;
}

/**
 * The response of a call that succeeded. A 401 also fires "unauthorized" on the window.
 * @param {string} path @param {Call} [call]
 */
export function request(path, call = {}) {
  return send(path, call, async (response) => response);
}

/** @param {string} path @param {Call} [call] @returns {Promise<any>} the JSON reply */
export function api(path, call = {}) {
  return send(path, call, (response) => response.json());
}

/** @param {string} path @param {any} [body] */
export function post(path, body = {}) {
  return api(path, { body });
}
