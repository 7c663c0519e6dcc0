// What stands under the transcript: the queue for a person, and the customer's tickets.

import {
  Badge,
  Button,
  Form,
  format,
  html,
  Icon,
  Input,
  Notice,
  useAction,
  useState,
} from '../lib/ui.js';

const TICKET_STATES = {
  open: { tone: 'info', text: 'With our team' },
  pending: { tone: 'warning', text: 'Waiting for you' },
  resolved: { tone: 'success', text: 'Resolved' },
  closed: { tone: 'success', text: 'Closed' },
};

/** @param {{status: string}} ticket */
const isFinished = ({ status }) => status === 'resolved' || status === 'closed';

export function Queue({ conversation }) {
  const { status, staff_name, position, wait_minutes } = conversation.state.desk.escalation;
  const [leave, busy] = useAction(() => conversation.act('handoff/leave'));
  const action = html`<${Button} small busy=${busy} onClick=${leave}>Leave<//>`;
  if (status === 'claimed') {
    return html`<${Notice} tone="success" icon="headset" action=${action}>
      <strong>${staff_name}</strong> has joined the chat.
    <//>`;
  }
  const wait = wait_minutes && `, about ${format.plural(wait_minutes, 'minute')}`;
  return html`<${Notice} tone="brand" icon="clock" action=${action}>
    Waiting for a person: <strong>number ${position}</strong> in the queue${wait}.
  <//>`;
}

function ContactForm({ conversation }) {
  const [email, setEmail] = useState('');
  const [save, busy] = useAction(() => conversation.act('contact', { email }), 'Address saved');
  return html`<${Form} class="contact" onSubmit=${save}>
    <${Input} type="email" required autocomplete="email" aria-label="Your e-mail address"
      placeholder="Your e-mail address" value=${email} onValue=${setEmail} />
    <${Button} type="submit" busy=${busy}>Save<//>
  <//>`;
}

function Stars({ conversation, ticket }) {
  const [rate] = useAction(
    (score) => conversation.act('ratings/ticket', { ticket_id: ticket.id, score }),
    'Thank you for your rating',
  );
  return html`<div class="row spread">
    <span>How did we do?</span>
    <span class="stars">
      ${[1, 2, 3, 4, 5].map(
        (score) => html`<${Button} kind="ghost" small icon="star" label="${score} out of 5"
          onClick=${() => rate(score)} />`,
      )}
    </span>
  </div>`;
}

/** The tickets that still ask something of the shop or of the customer. */
export function Tickets({ conversation }) {
  const tickets = (conversation.state.desk.tickets ?? []).filter(
    (ticket) => !isFinished(ticket) || !ticket.rating,
  );
  if (tickets.length === 0) return null;
  const needsAddress = tickets.some((ticket) => !isFinished(ticket) && !ticket.has_email);
  return html`<section class="card tickets" aria-label="Your tickets">
    ${tickets.map((ticket) => {
      const { tone, text } = TICKET_STATES[ticket.status];
      return html`<div class="row">
          <${Icon} name="ticket" /><strong class="grow">${ticket.id}</strong>
          <${Badge} tone=${tone} dot>${text}<//>
        </div>
        ${isFinished(ticket) && html`<${Stars} ...${{ conversation, ticket }} />`}`;
    })}
    ${needsAddress && html`<${ContactForm} conversation=${conversation} />`}
  </section>`;
}

/** Asks whether the matter is settled, once the customer has found the last answer helpful. */
export function Solved({ conversation }) {
  const { desk, messages, outgoing } = conversation.state;
  const [confirm, busy] = useAction(() => conversation.act('ratings/solved'), 'Glad we could help');
  if (outgoing || desk.solved || !desk.ratings?.[messages.at(-1)?.id]) return null;
  return html`<div class="solved">
    <${Button} small icon="circle-check" busy=${busy} onClick=${confirm}>This solved it<//>
  </div>`;
}
