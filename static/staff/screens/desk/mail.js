// The mail side of a ticket: who wrote, what was folded away, and what has not arrived.

import { Button, format, html, Notice, url, useAction } from '../../../lib/ui.js';

const bare = (subject) => subject.replace(/^(\w{2,4}\s*:\s*)+|\[?TKT-\w+\]?/gi, '').trim();
const squeezed = (text) => text.replace(/\s+/g, '');

/** The mail behind an entry of the thread; with no entry, the one that opened the ticket. */
export function mailOf(ticket, entry) {
  return ticket.mails.find(({ reply_id, ticket_id }) =>
    entry && reply_id
      ? entry.id === `r${reply_id}`
      : !reply_id && (entry?.id ?? `i${ticket.id}`) === `i${ticket_id}`,
  );
}

/** Above a mail's text: whatever about it differs from what a reader would assume. */
export function Envelope({ ticket, mail }) {
  const isNewSubject = mail.reply_id && !ticket.issue.includes(bare(mail.subject));
  const notes = [
    mail.sender && mail.sender !== mail.from && `Sent by ${mail.sender}`,
    mail.cc.length > 0 && `Cc ${mail.cc.join(', ')}`,
    isNewSubject && `Subject: ${mail.subject}`,
  ].filter(Boolean);
  const stranger = html`<span class="badge tone-warning">Not the ticket’s address</span>`;
  return html`${mail.from !== ticket.email && stranger}
    ${notes.map((note) => html`<span class="hint desk-envelope">${note}</span>`)}`;
}

/** Below it: the whole text, if `shown` is not all of it, and the original. */
export function WholeMail({ mail, shown }) {
  const path = `api/staff/mails/${mail.id}/original`;
  const whole = html`<details>
    <summary>Show quoted text</summary><p class="prewrap" dir="auto">${mail.text}</p>
  </details>`;
  return html`<div class="desk-whole hint">
    ${!squeezed(shown).includes(squeezed(mail.text)) && whole}
    <a href=${url(path)} target="_blank">Original</a>
    <a href=${url(path, { download: 1 })}>Save</a>
  </div>`;
}

function Trouble({ mail: { id, to, status, last_error, created_at, can_resend }, act }) {
  const [resend, busy] = useAction(() => act('/resend', { delivery: id }), 'Queued');
  const action = html`<${Button} small busy=${busy} onClick=${resend}>Send again<//>`;
  const isWaiting = status === 'pending';
  return html`<${Notice} tone=${isWaiting ? 'warning' : 'danger'} action=${can_resend && action}>
    Our mail to ${to} of ${format.dateTime(created_at)} has not arrived${isWaiting && ' yet'}.
    ${` ${last_error}`}
  <//>`;
}

export function Undelivered({ ticket, act }) {
  return ticket.undelivered.map((mail) => html`<${Trouble} key=${mail.id} ...${{ mail, act }} />`);
}
