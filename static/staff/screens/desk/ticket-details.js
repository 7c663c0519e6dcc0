// Beside a ticket: its properties, the order, and the chat that led to it.

import {
  Facts,
  format,
  href,
  html,
  Icon,
  Input,
  post,
  Tabs,
  useAction,
  useEffect,
  useState,
} from '../../../lib/ui.js';
import { Transcript } from './messages.js';
import { Order, SenderOrders } from './order.js';
import { Section } from './panes.js';
import { assigneeOptions, PRIORITIES, STATUSES, Status } from './ticket-badges.js';

const REASONS = [
  'order_status',
  'cancellation',
  'address_change',
  'return',
  'damage',
  'problem',
  'complaint',
  'product_question',
  'policy_question',
  'other',
].map((value) => ({ value, label: format.label(value) }));

function Tags({ tags, onChange }) {
  const [text, setText] = useState('');
  const add = () => {
    const added = text.split(',').filter((tag) => tag.trim());
    if (added.length > 0) onChange([...tags, ...added]);
    setText('');
  };
  const chip = (tag) => html`<span class="badge tone-brand desk-tag">
    <a class="truncate" href=${href('inbox', { view: 'all', tag })}>${tag}</a>
    <button type="button" aria-label="Remove the tag ${tag}"
      onClick=${() => onChange(tags.filter((other) => other !== tag))}>
      <${Icon} name="x" size=${12} />
    </button>
  </span>`;
  return html`<${Section} title="Tags">
    ${tags.length > 0 && html`<div class="row tight">${tags.map(chip)}</div>`}
    <${Input} aria-label="Add a tag" placeholder="Add a tag" maxlength="40" value=${text}
      onValue=${setText} onChange=${add} />
  <//>`;
}

function Properties({ ticket, team, update }) {
  const [email, setEmail] = useState(ticket.email);
  useEffect(() => setEmail(ticket.email), [ticket.email]);
  // The ticket is polled, which shows the new reason.
  const [setReason] = useAction((reason) =>
    post(`api/staff/tickets/${ticket.id}/reason`, { reason }),
  );
  const assignees = [{ value: '', label: 'Nobody' }, ...assigneeOptions(team, ticket.assignee_id)];
  return html`<div class="desk-section desk-properties">
    <label>Status<${Input} aria-label="Status" options=${STATUSES} value=${ticket.status}
      onValue=${(status) => update({ status })} /></label>
    <label>Priority<${Input} aria-label="Priority" options=${PRIORITIES} value=${ticket.priority}
      onValue=${(priority) => update({ priority })} /></label>
    <label>Reason<${Input} aria-label="Reason" value=${ticket.reason} onValue=${setReason}
      options=${ticket.reason ? REASONS : [{ value: '', label: 'Not known' }, ...REASONS]} /></label>
    <label>Assignee<${Input} aria-label="Assignee" options=${assignees} value=${ticket.assignee_id}
      onValue=${(id) => update({ assignee_id: Number(id) || null })} /></label>
    <label>E-mail<${Input} type="email" placeholder="None given" value=${email} onValue=${setEmail}
      onChange=${({ currentTarget }) => update({ email: currentTarget.value })} /></label>
  </div>`;
}

function Details({ ticket, team, update }) {
  const { product, other_tickets: others } = ticket;
  const moment = (value) => value && format.dateTime(value);
  const other = (each) => html`<a class="desk-other" href=${href(`inbox/${each.id}`)}>
    <span class="grow truncate">${each.issue}</span><${Status} ticket=${each} />
  </a>`;
  return html`<${Properties} ...${{ ticket, team, update }} />
    <${Tags} tags=${ticket.tags} onChange=${(tags) => update({ tags })} />
    <${Section} title="Ticket">
      <${Facts} items=${[
        ['Opened', moment(ticket.created_at)],
        ['Due', moment(ticket.due_at)],
        ['Answered', moment(ticket.first_response_at)],
        ['Resolved', moment(ticket.resolved_at)],
        ['Product', product?.name],
        ['Warranty', product?.warranty],
      ]} />
    <//>
    <${Order} order=${ticket.order} />
    <${SenderOrders} orders=${ticket.sender_orders.filter(({ id }) => id !== ticket.order?.id)} />
    ${others.length > 0 && html`<${Section} title="Same address">${others.map(other)}<//>`}`;
}

export function TicketDetails({ ticket, team, update }) {
  const [tab, setTab] = useState('Details');
  const transcript = html`<div class="desk-section desk-transcript">
    <${Transcript} messages=${ticket.transcript} />
  </div>`;
  return html`<div class="desk-side-tabs">
      <${Tabs} label="Beside the ticket" options=${['Details', 'Transcript']} value=${tab}
        onValue=${setTab} />
    </div>
    ${tab === 'Details' ? html`<${Details} ...${{ ticket, team, update }} />` : transcript}`;
}
