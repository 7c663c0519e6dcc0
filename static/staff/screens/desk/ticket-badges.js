// A ticket's status, priority and deadline at a glance.

import { Badge, format, html } from '../../../lib/ui.js';

const STATUS_TONES = { open: 'info', pending: 'warning', resolved: 'success', closed: 'neutral' };
const PRIORITY_TONES = { urgent: 'danger', high: 'warning', medium: 'neutral', low: 'neutral' };

const choices = (tones) =>
  Object.keys(tones).map((value) => ({ value, label: format.label(value) }));
export const STATUSES = choices(STATUS_TONES);
export const PRIORITIES = choices(PRIORITY_TONES);

/** Active colleagues, and whoever holds the ticket now. @param {any[]} team @param {number} [holder] */
export const assigneeOptions = (team, holder) =>
  team
    .filter(({ id, is_active, is_program }) => id === holder || (is_active && !is_program))
    .map(({ id, name }) => ({ value: id, label: name }));

/** A mail's issue is its subject, a blank line and its text. On one line, a dash parts them. */
export const headline = ({ channel, issue }) =>
  channel === 'mail' ? issue.replace('\n\n', ' — ') : issue;

export function Status({ ticket: { status, merged_into } }) {
  if (merged_into) return html`<${Badge} icon="merge">Merged<//>`;
  return html`<${Badge} dot tone=${STATUS_TONES[status]}>${format.label(status)}<//>`;
}

export function Priority({ ticket: { priority } }) {
  return html`<${Badge} tone=${PRIORITY_TONES[priority]}>${format.label(priority)}<//>`;
}

export function Due({ ticket }) {
  if (ticket.snoozed_until) {
    return html`<${Badge} icon="alarm-clock">Back ${format.ago(ticket.snoozed_until)}<//>`;
  }
  if (ticket.status !== 'open' && !ticket.is_overdue) return null;
  if (ticket.first_response_at) return html`<${Badge} tone="brand" icon="reply">Your turn<//>`;
  return html`<${Badge} icon="clock" tone=${ticket.is_overdue ? 'danger' : 'neutral'}>
    ${ticket.is_overdue ? 'Was due' : 'Due'} ${format.ago(ticket.due_at)}
  <//>`;
}
