// A customer's conversation. The server's record is the truth; only the turn under way lives here.

import { api, post, useEffect, usePoll, useState, useWindowEvent } from '../lib/ui.js';
import { runTurn } from './turn.js';
import { keepUnanswered, recallUnanswered } from './unanswered.js';

/** With no news for this long, a page that waits on a ticket asks less often. */
const QUIET_MS = 5 * 60_000;

/**
 * A message on its way, and as much of its answer as has come.
 * @typedef {object} Outgoing
 * @property {{message: string, request_id: string, model?: string}} body
 * @property {number} after the id of the last message before it
 * @property {string} answer
 * @property {boolean} running
 * @property {string} [tool] the tool at work
 * @property {string} [delay] why it is about to be sent again
 * @property {Error} [error] why it was given up
 */

/** crypto.randomUUID() is missing on plain HTTP. */
function newUuid() {
  const digits = crypto.getRandomValues(new Uint8Array(36));
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, (_, at) =>
    (digits[at] % 16).toString(16),
  );
}

const blank = () => ({
  /** @type {any[]} */ messages: [],
  /** @type {any[]} */ toolCalls: [],
  /** @type {any[]} the latest turn's steps */ trace: [],
  /** @type {any} */ analytics: {},
  /** @type {any} the reply of api/handoff */ desk: {},
  /** @type {Outgoing | undefined} */ outgoing: undefined,
  /** @type {Outgoing[]} earlier messages that failed */ unsent: [],
  /** @type {{from: string, to: string} | undefined} */ modelSwitch: undefined,
  /** A turn that began before this page loaded is still running. */ pending: false,
});

/**
 * The record's copy of a message. The server may have masked a card number in it.
 * @param {any[]} messages @param {Outgoing} outgoing
 */
export function findStored(messages, { body, after }) {
  const start = (text) => text.split(/\d{4}|\[card/)[0].trim();
  return messages.find(
    ({ id, role, content }) =>
      id > after && role === 'user' && start(content) === start(body.message),
  );
}

/** @param {any[]} rows */
function latestTurn(rows) {
  return rows.slice(
    Math.max(
      0,
      rows.findLastIndex((row) => row.node_name === 'router'),
    ),
  );
}

/** @param {any[]} trace @param {(row: any) => boolean} matches @param {object} change */
function amendLast(trace, matches, change) {
  const last = trace.findLast(matches);
  return trace.map((row) => (row === last ? { ...row, ...change } : row));
}

/** What each event changes. @type {Record<string, (state: any, event: any) => object>} */
const EFFECTS = {
  node_enter: ({ trace, outgoing }, { node }) => ({
    trace: [...trace, { node_name: node, status: 'running' }],
    outgoing: { ...outgoing, delay: undefined },
  }),
  node_exit: ({ trace }, { node, duration_ms }) => ({
    trace: amendLast(trace, (row) => row.node_name === node, { duration_ms, status: 'completed' }),
  }),
  thought: ({ trace }, { content }) => ({
    trace: amendLast(trace, (row) => row.node_name === 'agent', { thought: content }),
  }),
  tool_call: ({ toolCalls, outgoing }, { name, input }) => ({
    toolCalls: [...toolCalls, { tool_name: name, tool_input: input }],
    outgoing: { ...outgoing, tool: name },
  }),
  tool_result: ({ toolCalls }, { output, latency_ms }) => ({
    toolCalls: amendLast(toolCalls, () => true, { tool_output: output, latency_ms }),
  }),
  token: ({ outgoing }, { content }) => ({
    outgoing: { ...outgoing, answer: outgoing.answer + content, delay: undefined },
  }),
  answer_reset: ({ outgoing }) => ({ outgoing: { ...outgoing, answer: '' } }),
  model_switch: ({ modelSwitch }, { from, to }) => ({
    modelSwitch: { from: modelSwitch?.from ?? from, to },
  }),
  retry: ({ outgoing }, { reason, seconds }) => ({
    trace: [],
    outgoing: { ...outgoing, answer: '', delay: `${reason} Trying again in ${seconds} s.` },
  }),
};

export class Conversation {
  state = { ...blank(), loaded: false, offline: false, isQuiet: false };
  onChange = () => {};
  #session;
  #secret;
  #identity;
  #queue = Promise.resolve();
  #syncedAt = 0;

  /**
   * @param {{read: () => string | null | undefined, write: (id: string) => void}} secret
   *   where the session id is kept for all of the browser's tabs
   * @param {string} [identity] the shop's signed login
   */
  constructor(secret, identity) {
    this.#secret = secret;
    this.#identity = identity;
    this.#session = secret.read();
    Object.assign(this.state, recallUnanswered(this.#session));
  }

  get #lastId() {
    return this.state.messages.at(-1)?.id ?? 0;
  }

  /** @param {object} change */
  #update(change) {
    const before = this.state;
    this.state = { ...before, ...change };
    if (
      this.state.outgoing?.after !== before.outgoing?.after ||
      this.state.unsent.length !== before.unsent.length
    ) {
      keepUnanswered(this.#session, this.state);
    }
    this.onChange();
  }

  /** Runs tasks one at a time, so that a slow reply never overwrites a newer one. */
  #inOrder(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** The secret is made here, so that even a first turn can be retried. */
  async #open() {
    if (!this.#session) {
      // Another tab may have begun the conversation since this one was loaded.
      this.#update(await this.#fetchNews(true).catch(() => ({})));
      this.#session ||= newUuid();
      this.#secret.write(this.#session);
    }
    const session_id = this.#session;
    if (this.#identity) {
      // If the login is refused, the agent asks for other proof.
      await post('api/identity', { session_id, identity: this.#identity }).catch(() => {});
    }
    return session_id;
  }

  /** @param {boolean} whole */
  async #fetchRecord(whole) {
    const query = { after: whole ? null : this.#lastId };
    const record = await api(`api/session/${this.#session}`, { query });
    const messages = whole ? record.messages : [...this.state.messages, ...record.messages];
    const change = { messages, pending: record.pending };
    if (!whole) return change;
    const { tool_calls: toolCalls, analytics, node_traces } = record;
    const trace = this.state.trace.length ? this.state.trace : latestTurn(node_traces);
    return { ...change, toolCalls, analytics, trace };
  }

  /** @param {boolean} whole @returns {Promise<Record<string, any>>} */
  async #fetchNews(whole) {
    this.#session ||= this.#secret.read();
    if (!this.#session) return {};
    const desk = await api(`api/handoff/${this.#session}`);
    if (!desk.last_message_id) return { desk, messages: [], pending: false };
    const again = whole || !this.state.loaded || this.state.pending;
    if (!again && desk.last_message_id <= this.#lastId) return { desk };
    return { desk, ...(await this.#fetchRecord(again)) };
  }

  /** Catches up with the server: from the start if `whole`, else from the last message. */
  sync(whole = false) {
    return this.#inOrder(async () => {
      if (this.state.outgoing?.running) return;
      try {
        const news = await this.#fetchNews(whole);
        const settled = this.#settleOutgoing(news);
        this.#syncedAt = Date.now();
        this.#update({ ...news, ...settled, loaded: true, offline: false, isQuiet: false });
      } catch {
        this.#update({ offline: true });
      }
    });
  }

  /** Asks for the state's mark, which costs the server little, and catches up if that is new. */
  async poll() {
    const { loaded, pending, offline } = this.state;
    if (!this.#session || !loaded || pending || offline) return this.sync();
    const news = await api(`api/handoff/${this.#session}/mark`).catch(() => undefined);
    const { desk } = this.state;
    if (!news || news.mark !== desk.mark) return this.sync();
    if (news.staff_online !== desk.staff_online) this.#update({ desk: { ...desk, ...news } });
    if (!this.state.isQuiet && Date.now() > this.#syncedAt + QUIET_MS) {
      this.#update({ isQuiet: true });
    }
  }

  /** Drops the outgoing message once the record holds all of its turn, and a failed one once it has that. */
  #settleOutgoing({ messages = this.state.messages }) {
    const { outgoing } = this.state;
    const unsent = this.state.unsent.filter((message) => !findStored(messages, message));
    if (!outgoing || outgoing.running) return { unsent };
    const stored = findStored(messages, outgoing);
    const answered =
      stored && messages.some(({ id, role }) => id > stored.id && role === 'assistant');
    return answered || !outgoing.error ? { unsent, outgoing: undefined } : { unsent };
  }

  /** @param {string} message @param {string} [model] */
  send(message, model) {
    return this.#deliver({ message, model, request_id: newUuid() });
  }

  /** @param {Outgoing} failed */
  retry({ body, after }) {
    return this.#deliver(body, after);
  }

  /** @param {Outgoing['body']} body @param {number} [after] */
  async #deliver(body, after) {
    if (this.state.outgoing?.running) return;
    const amend = (change) => this.#update({ outgoing: { ...this.state.outgoing, ...change } });
    const outgoing = { body, after: after ?? Infinity, answer: '', running: true };
    const unsent = [...this.state.unsent, this.state.outgoing].filter(
      (earlier) =>
        earlier?.error && earlier.body !== body && !findStored(this.state.messages, earlier),
    );
    this.#update({ outgoing, unsent, trace: [], modelSwitch: undefined });

    const session_id = await this.#inOrder(() => this.#open());
    amend({ after: after ?? this.#lastId });
    const { toolCalls } = this.state;
    try {
      const done = await runTurn({ ...body, session_id }, (event) => {
        if (event.type === 'retry') this.#update({ toolCalls });
        this.#update(EFFECTS[event.type]?.(this.state, event) ?? {});
      });
      this.#update({ analytics: done.analytics ?? this.state.analytics });
      amend({ running: false, delay: undefined, answer: done.message.content });
    } catch (error) {
      this.#update({ toolCalls, trace: [] });
      amend({ running: false, delay: undefined, answer: '', error });
    }
    await this.sync();
  }

  /**
   * Posts to one of the desk's routes, such as "handoff" or "ratings/answer".
   * @param {string} route @param {Record<string, any>} [fields] sent as a form if it has an `image`
   */
  async act(route, fields = {}) {
    await this.#inOrder(async () => {
      const body = { ...fields, session_id: await this.#open() };
      const form = new FormData();
      for (const [name, value] of Object.entries(body)) form.set(name, value);
      await post(`api/${route}`, fields.image ? form : body);
    });
    await this.sync();
  }

  reset() {
    return this.#inOrder(async () => {
      if (this.#session) {
        const { session_id } = await post('api/reset', { session_id: this.#session });
        this.#session = session_id;
        this.#secret.write(session_id);
      }
      this.#update(blank());
    });
  }
}

/** @param {Conversation['state']} state */
function pollInterval({ desk, pending, offline, isQuiet }) {
  if (offline) return 3000;
  if (pending || desk.handed_off) return 1000;
  if (document.hidden) return 30_000;
  if (!desk.tickets?.some(({ status }) => ['open', 'pending'].includes(status))) return 15_000;
  return isQuiet ? 10_000 : 2500;
}

/** Keeps a conversation current, and redraws when it changes. @param {Conversation} conversation */
export function useConversation(conversation) {
  const [, redraw] = useState({});
  useEffect(() => {
    conversation.onChange = () => redraw({});
  }, [conversation]);
  usePoll(() => conversation.poll(), pollInterval(conversation.state));
  useWindowEvent('storage', () => conversation.sync());
  // Another tab may have started a new conversation in the meantime.
  useWindowEvent('visibilitychange', () => document.hidden || conversation.sync(true));
  return conversation.state;
}
