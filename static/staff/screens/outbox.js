// Mail and webhooks on their way out, and where webhooks go.

import {
  Badge,
  Button,
  Card,
  CopyBox,
  confirmDialog,
  Dialog,
  Empty,
  Field,
  format,
  href,
  html,
  Loaded,
  Notice,
  Page,
  post,
  Switch,
  Table,
  Tabs,
  Time,
  useAction,
  useApi,
  useForm,
  useState,
} from '../../lib/ui.js';

const FORMATS = [
  { value: 'shopdesk', label: 'Your own program (signed JSON)' },
  { value: 'slack', label: 'Slack' },
  { value: 'discord', label: 'Discord' },
  { value: 'ntfy', label: 'ntfy' },
];
const TOPICS = {
  alert: 'A waiting chat, an urgent ticket or request, a broken connection',
  ticket: 'Created, replied to, updated, resolved or overdue',
  escalation: 'A customer asks for a person, and what comes of it',
  request: 'Cancellations, address changes and returns',
  stock: 'Approved changes to stock',
};

export const stylesheet = 'outbox.css';

/** @param {{delivery: any}} props */
function State({ delivery: { status, last_error } }) {
  const [tone, text] = {
    sent: last_error ? ['danger', 'Bounced'] : ['success', 'Sent'],
    pending: last_error ? ['warning', 'Retrying'] : ['neutral', 'Waiting'],
    failed: ['danger', 'Failed'],
  }[status];
  return html`<${Badge} tone=${tone}>${text}<//>`;
}

/** @param {{delivery: any}} props */
function Message({ delivery: { kind, subject, to, ticket_id, last_error, attempts } }) {
  const tries = attempts > 1 && ` (${attempts} attempts)`;
  return html`<div class="outbox-text">
    ${ticket_id ? html`<a href=${href(`inbox/${ticket_id}`)}>${subject}</a>` : subject}
    <p class="hint">${format.label(kind)} to ${to}</p>
    ${last_error && html`<p class="hint text-danger">${last_error}${tries}</p>`}
  </div>`;
}

/** @param {{deliveries: any[], reload: () => unknown}} props */
function Deliveries({ deliveries, reload }) {
  const [retry] = useAction((id) => post('api/staff/outbox/retry', { id }).then(reload), 'Queued');
  const [discard] = useAction(async ({ id, subject }) => {
    const question = { title: 'Discard this message?', text: subject, action: 'Discard' };
    if (await confirmDialog({ ...question, danger: true })) {
      await post(`api/staff/outbox/${id}/discard`).then(reload);
    }
  });
  const actions = (row) =>
    row.status !== 'sent' &&
    html`<div class="outbox-actions">
      <${Button} small icon="refresh-cw" label="Try now" onClick=${() => retry(row.id)} />
      <${Button} small icon="trash" label="Discard" onClick=${() => discard(row)} />
    </div>`;
  const columns = [
    { title: 'Message', cell: (row) => html`<${Message} delivery=${row} />` },
    { title: 'State', cell: (row) => html`<${State} delivery=${row} />` },
    {
      title: 'Queued',
      cell: (row) => html`<span class="nowrap"><${Time} value=${row.created_at} /></span>`,
    },
    { title: '', cell: actions },
  ];
  const empty = html`<${Empty} icon="send" title="Nothing here">
    Replies to customers and webhooks are listed as they go out.<//>`;
  return html`<${Card} flush><${Table} rows=${deliveries} ...${{ columns, empty }} /><//>`;
}

/** @param {{onClose: () => void}} props */
function NewEndpoint({ onClose }) {
  const [secret, setSecret] = useState('');
  const { values, bind } = useForm(
    /** @type {Record<string, any>} */ ({ url: '', format: '', alert: true }),
  );
  const [add, busy] = useAction(async () => {
    const topics = Object.keys(TOPICS).filter((topic) => values[topic]);
    const hook = { url: values.url, format: values.format || null, topics };
    const added = await post('api/staff/webhooks', hook);
    if (added.format === 'shopdesk') setSecret(added.secret);
    else onClose();
  });
  if (secret) {
    const done = html`<${Button} kind="primary" onClick=${onClose}>Done<//>`;
    return html`<${Dialog} title="Signing secret" onClose=${onClose} footer=${done}>
      <p class="muted">The receiver checks each signature with this. It is shown only now.</p>
      <${CopyBox} text=${secret} />
    <//>`;
  }
  const footer = html`<${Button} kind="primary" type="submit" busy=${busy}>Add webhook<//>`;
  return html`<${Dialog} title="New webhook" onSubmit=${add} ...${{ onClose, footer }}>
    <${Field} label="Address" type="url" required placeholder="https://" ...${bind('url')} />
    <${Field} label="Receiver" ...${bind('format')}
      options=${[{ value: '', label: 'Tell from the address' }, ...FORMATS]} />
    ${Object.entries(TOPICS).map(
      ([topic, hint]) =>
        html`<${Switch} label="${format.label(topic)} events" hint=${hint} ...${bind(topic)} />`,
    )}
  <//>`;
}

/** @param {{endpoints: any[], reload: () => unknown}} props */
function Endpoints({ endpoints, reload }) {
  const [adding, setAdding] = useState(false);
  const [remove] = useAction(async ({ id, url }) => {
    const question = { title: 'Remove this webhook?', text: url, action: 'Remove', danger: true };
    if (await confirmDialog(question)) await post(`api/staff/webhooks/${id}/remove`).then(reload);
  });
  const close = () => {
    setAdding(false);
    reload();
  };
  const columns = [
    { title: 'Address', cell: (row) => html`<div class="outbox-text">${row.url}</div>` },
    { title: 'Events', cell: (row) => row.topics.map(format.label).join(', ') },
    {
      title: '',
      cell: (row) =>
        html`<${Button} small icon="trash" label="Remove" onClick=${() => remove(row)} />`,
    },
  ];
  const empty = html`<${Empty} icon="webhook" title="No webhooks">
    Add one to get alerts in Slack, Discord or ntfy, or to tell another system what happens.<//>`;
  const add = html`<${Button} small icon="plus" onClick=${() => setAdding(true)}>Add<//>`;
  return html`<${Card} flush title="Webhooks" actions=${add}>
      <${Table} rows=${endpoints} ...${{ columns, empty }} />
    <//>
    ${adding && html`<${NewEndpoint} onClose=${close} />`}`;
}

export default function Outbox() {
  const [tab, setTab] = useState('');
  const status = tab === 'webhooks' ? '' : tab;
  const outbox = useApi('api/staff/outbox', { query: { status }, every: 5000 });
  const { reload } = outbox;
  const [retryAll] = useAction(() => post('api/staff/outbox/retry').then(reload), 'Queued');
  const counts = outbox.data?.counts ?? {};
  const tabs = [
    { value: '', label: 'All' },
    { value: 'pending', label: 'Waiting', count: counts.pending },
    { value: 'failed', label: 'Failed', count: counts.failed },
    { value: 'webhooks', label: 'Webhooks' },
  ];
  const actions =
    counts.pending + counts.failed > 0 &&
    html`<${Button} icon="refresh-cw" onClick=${retryAll}>Try all now<//>`;
  const warning = html`<${Notice} tone="warning">
    No mail server is set up, so replies to customers wait here.${' '}
    <a href=${href('mailbox')}>Connect a mailbox</a>.<//>`;

  return html`<${Page} title="Outbox" subtitle="Mail and webhooks, retried until they arrive."
    actions=${actions}>
    <${Loaded} of=${outbox}>
      ${({ mail_from, paused, deliveries, endpoints }) => html`${!mail_from && warning}
        ${paused && html`<${Notice} tone="danger">Mail waits, and is tried every five minutes. ${paused}<//>`}
        <${Tabs} label="Show" options=${tabs} value=${tab} onValue=${setTab} />
        <${tab === 'webhooks' ? Endpoints : Deliveries} ...${{ deliveries, endpoints, reload }} />`}
    <//>
  <//>`;
}
