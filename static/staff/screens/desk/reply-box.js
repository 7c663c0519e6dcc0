// Answering a ticket: the agent's draft, the files, and who gets a copy.

import {
  api,
  FileButton,
  format,
  html,
  Icon,
  post,
  Tabs,
  useAction,
  useRef,
  useState,
} from '../../../lib/ui.js';
import { Composer } from './composer.js';

const TYPING_MS = 5000;

function Chip({ icon, text, removal, onRemove }) {
  return html`<span class="badge tone-neutral desk-tag">
    <${Icon} name=${icon} size=${12} /><span class="truncate">${text}</span>
    <button type="button" aria-label=${removal} onClick=${onRemove}>
      <${Icon} name="x" size=${12} />
    </button>
  </span>`;
}

function Sources({ sources }) {
  const source = ({ title, url }) =>
    url ? html`<a href=${url} target="_blank" rel="noreferrer">${title}</a>` : title;
  return html`<p class="hint desk-sources">
    <${Icon} name="sparkles" size=${12} /> Drafted by the agent${sources.length > 0 && ', from '}
    ${sources.map((each, index) => html`${index > 0 && ' · '}${source(each)}`)}
  </p>`;
}

function reach({ channel, email, sends_mail }) {
  if (!email) return 'Reply in the chat. They left no e-mail address.';
  if (channel !== 'chat') return `Reply to ${email}`;
  return sends_mail
    ? `Reply in the chat and to ${email}`
    : 'Reply in the chat. No mail goes out until a mailbox is connected.';
}

export function ReplyBox({ ticket, act, reload }) {
  const path = `api/staff/tickets/${ticket.id}`;
  const [mode, setMode] = useState('Reply');
  const toldAt = useRef(0);
  const onType = () => {
    if (Date.now() - toldAt.current < TYPING_MS) return;
    toldAt.current = Date.now();
    post(`${path}/typing`).catch(() => {});
  };
  const [attach, attaching] = useAction((file) => {
    const form = new FormData();
    form.set('file', file);
    return act('/files', form);
  });
  const [detach] = useAction((id) => api(`${path}/files/${id}`, { method: 'DELETE' }).then(reload));
  const [uncopy] = useAction((address) => act('/remove-copy', { address }));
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

  const chips = [
    ...ticket.cc.map(
      (address) => html`<${Chip} icon="users" text="Cc ${address}"
        removal="Send no copy to ${address}" onRemove=${() => uncopy(address)} />`,
    ),
    ...ticket.reply_files.map(
      ({ id, name, size }) => html`<${Chip} icon="paperclip" removal="Remove ${name}"
        text="${name}, ${format.number(Math.ceil(size / 1000))} kB" onRemove=${() => detach(id)} />`,
    ),
  ];
  const tools = html`<${FileButton} small kind="ghost" icon="paperclip" label="Attach a file"
    busy=${attaching} onFile=${attach} />`;
  const unmailed = html`<p class="hint text-danger">
    No mail server is set up, so this reply will wait in the outbox.
  </p>`;
  return html`<${Composer} id=${ticket.id} label="Your reply" placeholder=${reach(ticket)}
    ...${{ header, tools, onType }} isHeld=${attaching} suggestion=${ticket.draft?.text ?? ''}
    credit=${ticket.draft && html`<${Sources} sources=${ticket.draft.sources} />`}
    actions=${[
      { label: 'Send and resolve', send: reply('resolved') },
      { label: 'Send', send: reply(undefined) },
    ]}>
    ${chips.length > 0 && html`<div class="row tight">${chips}</div>`}
    ${!ticket.sends_mail && ticket.channel !== 'chat' && unmailed}
  <//>`;
}
