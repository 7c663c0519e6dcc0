// Every chat that the agent answered in, so that a wrong answer does not go unseen.

import {
  Badge,
  Empty,
  Facts,
  format,
  href,
  html,
  Input,
  Loaded,
  navigate,
  Pager,
  SearchBox,
  Time,
  useApi,
  useDebounced,
} from '../../lib/ui.js';
import { Review } from './conversations/review.js';
import { Transcript } from './desk/messages.js';
import { Conversation, Panes, Row, Section } from './desk/panes.js';
import { Status } from './desk/ticket-badges.js';

export const stylesheet = ['desk/desk.css', 'conversations.css'];

const FLAGS = {
  unsure: { label: 'Unsure', tone: 'warning' },
  unhelpful: { label: 'Rated unhelpful', tone: 'danger' },
  handed_over: { label: 'Handed over', tone: 'info' },
  stopped: { label: 'Stopped by the fact check', tone: 'danger' },
};
const FILTERS = [
  { value: '', label: 'All conversations' },
  ...Object.entries(FLAGS).map(([value, { label }]) => ({ value, label })),
];

function Flags({ chat }) {
  return html`${chat.flags.map((flag) => html`<${Badge} tone=${FLAGS[flag].tone}>${FLAGS[flag].label}<//>`)}
    ${chat.is_confirmed && html`<${Badge} tone="success">Confirmed solved<//>`}`;
}

function Chat({ id, back }) {
  const resource = useApi(`api/staff/conversations/${encodeURIComponent(id)}`);
  const chat = resource.data;
  if (!chat) return html`<section class="desk-main"><${Loaded} of=${resource} /></section>`;

  const ticket = (each) => html`<a class="desk-other" href=${href(`inbox/${each.id}`)}>
    <span class="grow truncate">${each.id} ${each.issue}</span><${Status} ticket=${each} />
  </a>`;
  const details = html`<${Section} title="Conversation">
      <${Facts} items=${[
        ['Began', format.dateTime(chat.created_at)],
        ['Latest', format.dateTime(chat.active_at)],
        ['E-mail', chat.email],
      ]} />
      <div class="row tight"><${Flags} chat=${chat} /></div>
    <//>
    ${chat.tickets.length > 0 && html`<${Section} title="Tickets">${chat.tickets.map(ticket)}<//>`}`;
  return html`<${Conversation} back=${back} title=${chat.email ?? 'Visitor'} details=${details}
    subtitle="${format.dateTime(chat.created_at)} · ${format.plural(chat.turns, 'answer')}">
    ${chat.transcript.map(
      (message) => html`<${Transcript} messages=${[message]} />
        ${message.review && html`<${Review} review=${message.review} />`}`,
    )}
  <//>`;
}

/** @param {import('../shell.js').ScreenProps} props */
export default function Conversations({ path: [id], query }) {
  const pages = query.pages?.split(',') ?? [];
  const q = useDebounced(query.q);
  const list = useApi('api/staff/conversations', {
    query: { q, flag: query.flag, after: pages.at(-1) },
    every: 15_000,
  });
  const here = id ? `conversations/${id}` : 'conversations';
  const refine = (change) => navigate(here, { ...query, pages: '', ...change }, { replace: true });
  const turnTo = (cursors) => () => refine({ pages: cursors.join(',') });

  const row = (chat) => html`<${Row} key=${chat.id} href=${href(`conversations/${chat.id}`, query)}
    current=${String(chat.id) === id} who=${chat.email ?? 'Visitor'} text=${chat.opening}
    when=${html`<${Time} value=${chat.active_at} />`}><${Flags} chat=${chat} /><//>`;
  const empty = (next) =>
    q || query.flag
      ? html`<${Empty} icon="search" title="No conversations match">
          ${next ? 'None of the recent ones do. Next looks further back.' : 'Try fewer words or another filter.'}
        <//>`
      : html`<${Empty} icon="bot" title="No conversations yet" />`;
  const rows = ({
    conversations,
    next,
  }) => html`${conversations.length ? conversations.map(row) : empty(next)}
    <${Pager} onPrevious=${pages.length > 0 && turnTo(pages.slice(0, -1))}
      onNext=${next && turnTo([...pages, next])}>Page ${pages.length + 1}<//>`;
  const listPane = html`<header class="desk-filters">
      <h1>Conversations</h1>
      <${SearchBox} label="Search conversations" maxlength="200" value=${query.q}
        onValue=${(q) => refine({ q })} />
      <${Input} aria-label="Show" options=${FILTERS} value=${query.flag}
        onValue=${(flag) => refine({ flag })} />
    </header>
    <nav class="desk-rows" aria-label="Conversations" key=${query.pages}>
      <${Loaded} of=${list}>${rows}<//>
    </nav>`;
  const nothing = html`<section class="desk-main">
    <${Empty} icon="bot" title="Choose a conversation">
      Each answer shows where it came from, and how to fix it.
    <//>
  </section>`;
  return html`<${Panes} list=${listPane} selected=${id}>
    ${id ? html`<${Chat} key=${id} id=${id} back=${href('conversations', query)} />` : nothing}
  <//>`;
}
