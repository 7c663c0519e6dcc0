// Live chats: the queue, and the conversation with a customer who asked for a person.

import {
  Badge,
  Button,
  Empty,
  Facts,
  format,
  href,
  html,
  Loaded,
  Notice,
  post,
  Time,
  useAction,
  useApi,
} from '../../lib/ui.js';
import { Composer } from './desk/composer.js';
import { Transcript } from './desk/messages.js';
import { Order } from './desk/order.js';
import { Conversation, Panes, Row, Section } from './desk/panes.js';

export const stylesheet = 'desk/desk.css';

const GROUPS = [
  { title: 'Waiting', statuses: ['waiting'] },
  { title: 'In progress', statuses: ['claimed'] },
  { title: 'Earlier', statuses: ['released', 'ticketed', 'left'] },
];

function standing({ status, position, staff_name }) {
  return {
    waiting: { tone: 'warning', text: `Number ${position} in the queue` },
    claimed: { tone: 'success', text: `With ${staff_name}` },
    released: { tone: 'neutral', text: 'Handed back' },
    ticketed: { tone: 'info', text: 'Became a ticket' },
    left: { tone: 'neutral', text: 'Customer left' },
  }[status];
}

function ChatRow({ chat, current }) {
  const { tone, text } = standing(chat);
  const unanswered = chat.status === 'claimed' && chat.last_message?.role === 'user';
  return html`<${Row} href=${href(`chats/${chat.id}`)} current=${current}
    who=${chat.email ?? chat.id} text=${chat.last_message?.content ?? chat.reason}
    when=${html`<${Time} value=${chat.queued_at ?? chat.created_at} />`}>
    <${Badge} dot tone=${tone}>${text}<//>
    ${unanswered && html`<${Badge} tone="brand" icon="reply">Needs an answer<//>`}
  <//>`;
}

const ticketLink = ({ ticket_id: id }) => id && html`<a href=${href(`inbox/${id}`)}>${id}</a>`;

function Footer({ chat, user, act }) {
  const [claim, busy] = useAction(() => act('claim'));
  const take = (label) =>
    html`<${Button} kind="primary" busy=${busy} onClick=${claim}>${label}<//>`;

  if (chat.status === 'claimed' && chat.claimed_by === user.id) {
    return html`<${Composer} id=${chat.id} quick label="Your message"
      placeholder="Enter sends. The agent stays quiet until you hand back."
      actions=${[{ label: 'Send', send: (message) => act('replies', { message }) }]} />`;
  }
  if (chat.status === 'waiting') {
    return html`<${Notice} tone="warning" icon="headset" action=${take('Take this chat')}>
      The customer is waiting for a person.
    <//>`;
  }
  if (chat.status === 'ticketed') {
    return html`<${Notice} icon="ticket" action=${take('Join anyway')}>
      This became ticket ${ticketLink(chat)}. The customer may have left.
    <//>`;
  }
  return html`<${Notice} tone="neutral">${standing(chat).text}.<//>`;
}

function Chat({ id, user, onChange }) {
  const path = `api/staff/escalations/${encodeURIComponent(id)}`;
  const resource = useApi(path, { every: 1000 });
  const act = (action, body) =>
    post(`${path}/${action}`, body).finally(() => Promise.all([resource.reload(), onChange()]));
  const [release] = useAction((ticket) => act('release', { ticket }));

  const chat = resource.data;
  if (!chat) return html`<section class="desk-main"><${Loaded} of=${resource} /></section>`;

  const mayEnd =
    chat.status === 'claimed' && (chat.claimed_by === user.id || user.role === 'owner');
  const actions = html`<${Button} icon="ticket" label="End the chat and open a ticket"
      onClick=${() => release(true)} />
    <${Button} icon="bot" onClick=${() => release(false)}>Hand back<//>`;
  const details = html`<${Section} title="Request">
      <p class="prewrap">${chat.reason}</p>
      <${Facts} items=${[
        ['Asked', format.dateTime(chat.created_at)],
        ['Taken', chat.claimed_at && format.dateTime(chat.claimed_at)],
        ['E-mail', chat.email],
        ['Ticket', ticketLink(chat)],
      ]} />
    <//>
    <${Order} order=${chat.order} />`;
  const warning = resource.error?.message;
  const footer = html`${warning && html`<${Notice} tone="warning">${warning}<//>`}
    <${Footer} ...${{ chat, user, act }} />`;
  return html`<${Conversation} back=${href('chats')} title=${chat.email ?? 'Customer'}
    subtitle="${chat.id} · ${standing(chat).text}" actions=${mayEnd && actions}
    ...${{ details, footer }}>
    <${Transcript} messages=${chat.transcript} />
  <//>`;
}

export default function Chats({ user, path: [id] }) {
  const list = useApi('api/staff/escalations', { every: 2000 });
  const row = (chat) => html`<${ChatRow} key=${chat.id} chat=${chat} current=${chat.id === id} />`;
  const group = (chats, { title, statuses }) => {
    const members = chats.filter((chat) => statuses.includes(chat.status));
    return html`${members.length > 0 && html`<h2 class="eyebrow desk-group">${title}</h2>`}
      ${members.map(row)}`;
  };
  const empty = html`<${Empty} icon="messages-square" title="Nobody is waiting">
    Customers can ask for a person while you are online for chat.
  <//>`;
  const rows = ({ escalations }) =>
    escalations.length > 0 ? GROUPS.map((each) => group(escalations, each)) : empty;

  const listPane = html`<header class="desk-filters"><h1>Live chats</h1></header>
    <nav class="desk-rows" aria-label="Chats"><${Loaded} of=${list}>${rows}<//></nav>`;
  const nothing = html`<section class="desk-main">
    <${Empty} icon="headset" title="Choose a chat">You see all that the agent said and did.<//>
  </section>`;
  return html`<${Panes} list=${listPane} selected=${id}>
    ${id ? html`<${Chat} key=${id} id=${id} user=${user} onChange=${list.reload} />` : nothing}
  <//>`;
}
