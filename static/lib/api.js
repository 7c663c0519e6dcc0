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

/**
 * @typedef {object} Call
 * @property {string} [method] POST if there is a body, else GET
 * @property {any} [body] sent as JSON, unless it is a FormData or a Blob
 * @property {Record<string, any>} [query]
 * @property {AbortSignal} [signal]
 */

/**
 * The response of a call that succeeded. A 401 also fires "unauthorized" on the window.
 * @param {string} path @param {Call} [call]
 */
export async function request(path, { body, query, signal, method = body ? 'POST' : 'GET' } = {}) {
  const headers = new Headers();
  if (method !== 'GET' && csrfToken) headers.set('X-CSRF-Token', csrfToken);
  if (body && !(body instanceof FormData || body instanceof Blob)) {
    headers.set('Content-Type', 'application/json');
    body = JSON.stringify(body);
  }
  const response = await fetch(url(path, query), { method, headers, body, signal }).catch(() => {
    throw new ApiError('The server cannot be reached. Check your connection.', 0);
  });
  if (response.status === 401) dispatchEvent(new Event('unauthorized'));
  if (!response.ok) throw await refusal(response);
  return response;
}

/** @param {string} path @param {Call} [call] @returns {Promise<any>} the JSON reply */
export async function api(path, call) {
  return (await request(path, call)).json();
}

/** @param {string} path @param {any} [body] */
export function post(path, body = {}) {
  return api(path, { body });
}
