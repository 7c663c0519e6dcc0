// One ticket: its thread, and the box to answer it in.

import {
  Button,
  format,
  href,
  html,
  Loaded,
  Notice,
  post,
  useAction,
  useApi,
  useState,
} from '../../../lib/ui.js';
import { Envelope, mailOf, Undelivered, WholeMail } from './mail.js';
import { Bubble } from './messages.js';
import { Conversation } from './panes.js';
import { ReplyBox } from './reply-box.js';
import { headline } from './ticket-badges.js';
import { TicketDetails } from './ticket-details.js';
import { Merge, merge, Snooze } from './triage.js';

const ISSUE_CHARS = 2000;

const ticketLink = (id) => html`<a href=${href(`inbox/${id}`)}>${id}</a>`;

/** With no `entry`, the message that opened the ticket. */
function Message({ ticket, entry, ...shown }) {
  const mail = mailOf(ticket, entry);
  const origin = entry?.merged_from;
  const author = mail?.name ? `${mail.name} <${mail.from}>` : (mail?.from ?? shown.author);
  return html`<${Bubble} ...${shown} author=${author}
    below=${mail && html`<${WholeMail} mail=${mail} shown=${shown.text} />`}>
    ${origin && html`<span class="hint">From ${ticketLink(origin)}</span>`}
    ${mail && html`<${Envelope} ...${{ ticket, mail }} />`}
  <//>`;
}

function Thread({ ticket, act }) {
  const customer = ticket.email ?? 'Customer';
  const rating = html`<p class="desk-event">
    Rated ${ticket.rating} of 5${ticket.rating_comment && `: “${ticket.rating_comment}”`}
  </p>`;
  // In a chat the agent words the issue, so it is not put in the customer's mouth.
  const opener = { mail: customer, chat: 'Issue, as the agent noted it', staff: 'Subject' }[
    ticket.channel
  ];
  // The issue holds only the start of a long mail.
  const isCut = ticket.channel === 'mail' && [...ticket.issue].length >= ISSUE_CHARS;
  return html`<${Message} ticket=${ticket} kind="customer" author=${opener} time=${ticket.created_at}
      text=${isCut ? ticket.transcript[0].content : ticket.issue} />
    ${ticket.thread.map(
      (
        entry,
      ) => html`<${Message} key=${entry.id} ...${{ ticket, entry }} kind=${entry.kind} time=${entry.created_at}
        author=${entry.author ?? customer} text=${entry.body} attachment=${entry.attachment_id} />`,
    )}
    <${Undelivered} ...${{ ticket, act }} />${ticket.rating && rating}`;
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
    <p>Also open from this sender:</p>
    <p class="truncate">${ticketLink(other.id)} ${other.issue}</p>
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
    ${ticket.merged_into ? merged : html`<${ReplyBox} ...${{ ticket, act, reload }} />`}
    ${dialog === 'merge' && html`<${Merge} ...${{ ticket, onClose }} onChange=${reload} />`}
    ${dialog === 'snooze' && html`<${Snooze} ...${{ onSnooze, onClose }} />`}`;
  return html`<${Conversation} back=${back} title=${headline(ticket)} actions=${action} footer=${footer}
    subtitle="${ticket.id} · by ${ticket.channel} · ${ticket.status}"
    details=${html`<${TicketDetails} ...${{ ticket, team, update }} />`}>
    <${Thread} ...${{ ticket, act }} />
  <//>`;
}
