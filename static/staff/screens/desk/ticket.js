// One ticket: its thread, and the box to answer it in.

import {
  Button,
  format,
  href,
  html,
  Loaded,
  Notice,
  post,
  Tabs,
  useAction,
  useApi,
  useRef,
  useState,
} from '../../../lib/ui.js';
import { Composer } from './composer.js';
import { Bubble } from './messages.js';
import { Conversation } from './panes.js';
import { TicketDetails } from './ticket-details.js';
import { Merge, merge, Snooze } from './triage.js';

const TYPING_MS = 5000;
const ISSUE_CHARS = 2000;

const ticketLink = (id) => html`<a href=${href(`inbox/${id}`)}>${id}</a>`;

function ReplyBox({ ticket, act }) {
  const [mode, setMode] = useState('Reply');
  const toldAt = useRef(0);
  const onType = () => {
    if (Date.now() - toldAt.current < TYPING_MS) return;
    toldAt.current = Date.now();
    post(`api/staff/tickets/${ticket.id}/typing`).catch(() => {});
  };
  const reply = (status) => (message) =>
    act('/replies', { message, status, last_reply_id: ticket.last_reply_id });
  const header = html`<${Tabs} label="Kind of message" options=${['Reply', 'Private note']}
    value=${mode} onValue=${setMode} />`;

  // A note has a draft of its own, so that switching tabs cannot send one to the customer.
  if (mode !== 'Reply') {
    return html`<${Composer} id="note:${ticket.id}" isNote header=${header} label="Your note"
      placeholder="Only the team sees this."
      actions=${[{ label: 'Add note', send: (message) => act('/notes', { message }) }]} />`;
  }
  const reach = ticket.email ? ` and to ${ticket.email}` : '. They left no e-mail address.';
  return html`<${Composer} id=${ticket.id} header=${header} label="Your reply" onType=${onType}
    placeholder="Reply in the chat${reach}"
    actions=${[
      { label: 'Send and resolve', send: reply('resolved') },
      { label: 'Send', send: reply(undefined) },
    ]} />`;
}

function Thread({ ticket }) {
  const customer = ticket.email ?? 'Customer';
  const rating = html`<p class="desk-event">
    Rated ${ticket.rating} of 5${ticket.rating_comment && `: “${ticket.rating_comment}”`}
  </p>`;
  const unsent = html`<${Notice} tone="danger">
    Our last mail has not arrived. ${ticket.mail_error}
  <//>`;
  // In a chat the agent words the issue, so it is not put in the customer's mouth.
  const opener = { mail: customer, chat: 'Issue, as the agent noted it', staff: 'Subject' }[
    ticket.channel
  ];
  // The issue holds only the start of a long mail.
  const isCut = ticket.channel === 'mail' && [...ticket.issue].length >= ISSUE_CHARS;
  return html`<${Bubble} kind="customer" author=${opener} time=${ticket.created_at}
      text=${isCut ? ticket.transcript[0].content : ticket.issue} />
    ${ticket.thread.map(
      (entry) => html`<${Bubble} key=${entry.id} kind=${entry.kind} time=${entry.created_at}
        author=${entry.author ?? customer} text=${entry.body} attachment=${entry.attachment_id}>
        ${entry.merged_from && html`<span class="hint">From ${ticketLink(entry.merged_from)}</span>`}
      <//>`,
    )}
    ${ticket.mail_error && unsent}${ticket.rating && rating}`;
}

/** Says that the ticket is snoozed, or offers to merge it with another of the same sender. */
function Standing({ ticket, update, onChange }) {
  const { snoozed_until, merge_with: other } = ticket;
  const [mergeThem, busy] = useAction(() => {
    const isOlder = new Date(ticket.created_at) < new Date(other.created_at);
    return (isOlder ? merge(other.id, ticket.id) : merge(ticket.id, other.id)).then(onChange);
  });
  if (snoozed_until) {
    const wake = html`<${Button} small onClick=${() => update({ snoozed_until: null })}>Wake<//>`;
    return html`<${Notice} tone="neutral" icon="alarm-clock" action=${wake}>
      Snoozed until ${format.dateTime(snoozed_until)}.
    <//>`;
  }
  const action = html`<${Button} small busy=${busy} onClick=${mergeThem}>Merge<//>`;
  return (
    other &&
    html`<${Notice} icon="merge" action=${action}>
    <p class="truncate">Also open from this sender: ${ticketLink(other.id)} ${other.issue}</p>
  <//>`
  );
}

export function Ticket({ id, team, back, onChange }) {
  const path = `api/staff/tickets/${encodeURIComponent(id)}`;
  const resource = useApi(path, { every: 2000 });
  const [dialog, setDialog] = useState('');
  const reload = () => Promise.all([resource.reload(), onChange()]);
  const act = (suffix, body) => post(path + suffix, body).finally(reload);
  const [update] = useAction((change) => act('', change));

  const ticket = resource.data;
  if (!ticket) return html`<section class="desk-main"><${Loaded} of=${resource} /></section>`;

  const action = ticket.resolved_at
    ? html`<${Button} icon="undo" onClick=${() => update({ status: 'open' })}>Reopen<//>`
    : html`<${Button} icon="merge" label="Merge into another ticket" onClick=${() => setDialog('merge')} />
        <${Button} icon="alarm-clock" label="Snooze" onClick=${() => setDialog('snooze')} />
        <${Button} class="desk-resolve" icon="check" label="Resolve" onClick=${() => update({ status: 'resolved' })}>
          <span>Resolve</span>
        <//>`;
  const onClose = () => setDialog('');
  const onSnooze = (snoozed_until) => act('', { snoozed_until });
  const merged = html`<${Notice} tone="neutral" icon="merge">
    Merged into ${ticketLink(ticket.merged_into)}. Answer there.
  <//>`;
  const warning =
    resource.error?.message ??
    (ticket.typing.length > 0 && `${ticket.typing.join(' and ')} is replying to this ticket.`);
  const footer = html`${warning && html`<${Notice} tone="warning">${warning}<//>`}
    <${Standing} ...${{ ticket, update }} onChange=${reload} />
    ${ticket.merged_into ? merged : html`<${ReplyBox} ...${{ ticket, act }} />`}
    ${dialog === 'merge' && html`<${Merge} ...${{ ticket, onClose }} onChange=${reload} />`}
    ${dialog === 'snooze' && html`<${Snooze} ...${{ onSnooze, onClose }} />`}`;
  return html`<${Conversation} back=${back} title=${ticket.issue} actions=${action} footer=${footer}
    subtitle="${ticket.id} · by ${ticket.channel} · ${ticket.status}"
    details=${html`<${TicketDetails} ...${{ ticket, team, update }} />`}>
    <${Thread} ticket=${ticket} />
  <//>`;
}
