// Dialogs that start, snooze and merge tickets.

import {
  Button,
  Dialog,
  Field,
  html,
  navigate,
  post,
  useAction,
  useForm,
  useState,
} from '../../../lib/ui.js';
import { PRIORITIES } from './ticket-badges.js';

/**
 * A form that closes once `onSubmit` has succeeded.
 * @param {{title: string, action: string, onSubmit: () => Promise<unknown>, onClose: () => void,
 *   children?: any}} props
 */
export function ActionDialog({ title, action, onSubmit, onClose, children }) {
  const [submit, busy] = useAction(() => onSubmit().then(onClose));
  const footer = html`<${Button} onClick=${onClose}>Cancel<//>
    <${Button} kind="primary" type="submit" busy=${busy}>${action}<//>`;
  return html`<${Dialog} ...${{ title, footer, onClose }} onSubmit=${submit}>${children}<//>`;
}

export function NewTicket({ onChange, onClose }) {
  const { values, bind } = useForm({ priority: 'medium', message: '' });
  const start = async () => {
    const { id } = await post('api/staff/tickets', values);
    navigate(`inbox/${id}`);
    onChange();
  };
  return html`<${ActionDialog} title="New ticket" onSubmit=${start} onClose=${onClose}
    action=${values.message.trim() ? 'Send' : 'Open the ticket'}>
    <${Field} label="Customer’s e-mail" type="email" ...${bind('email')} />
    <div class="desk-pair">
      <${Field} label="Order number" placeholder="Optional" ...${bind('order')} />
      <${Field} label="Priority" options=${PRIORITIES} ...${bind('priority')} />
    </div>
    <${Field} label="Subject" required maxlength="150" ...${bind('issue')} />
    <${Field} label="Message to the customer" rows="5" ...${bind('message')}
      hint="Leave it empty to note a matter for the team, such as a phone call." />
  <//>`;
}

/** @type {Intl.DateTimeFormatOptions} */
const SOON = { weekday: 'short', hour: 'numeric', minute: '2-digit' };

/** Nine in the morning, so many days from now. @param {number} days */
function morning(days) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, 9);
}

/** @param {{onSnooze: (until: string) => Promise<unknown>, onClose: () => void}} props */
export function Snooze({ onSnooze, onClose }) {
  const [chosen, setChosen] = useState('');
  const snooze = (/** @type {Date} */ until) => onSnooze(until.toISOString());
  const [pick, busy] = useAction((until) => snooze(until).then(onClose));
  /** @type {[string, Date][]} */
  const choices = [
    ['In three hours', new Date(Date.now() + 3 * 3600_000)],
    ['Tomorrow', morning(1)],
    ['In three days', morning(3)],
    ['In a week', morning(7)],
  ];
  return html`<${ActionDialog} title="Snooze" action="Snooze" onClose=${onClose}
    onSubmit=${() => snooze(new Date(chosen))}>
    <p class="muted">It comes back sooner if the customer writes, or its first reply falls due.</p>
    <div class="desk-choices">
      ${choices.map(
        ([label, until]) => html`<${Button} disabled=${busy} onClick=${() => pick(until)}>
          ${label}<span class="hint">${until.toLocaleString(undefined, SOON)}</span>
        <//>`,
      )}
    </div>
    <${Field} label="Or until" type="datetime-local" required value=${chosen}
      onValue=${setChosen} />
  <//>`;
}

/** @param {string} id @param {string} into */
export async function merge(id, into) {
  const merged = await post(`api/staff/tickets/${id}/merge`, { into });
  navigate(`inbox/${merged.id}`);
}

export function Merge({ ticket, onChange, onClose }) {
  const [into, setInto] = useState(ticket.merge_with?.id ?? '');
  return html`<${ActionDialog} title="Merge ${ticket.id}" action="Merge" onClose=${onClose}
    onSubmit=${() => merge(ticket.id, into).then(onChange)}>
    <p class="muted">
      This ticket closes, and its messages show in the other. Reopening it parts them again.
    </p>
    <${Field} label="Into the ticket" required placeholder="TKT-…" list="same-address"
      value=${into} onValue=${setInto} />
    <datalist id="same-address">
      ${ticket.other_tickets.map(({ id, issue }) => html`<option value=${id}>${issue}</option>`)}
    </datalist>
  <//>`;
}
