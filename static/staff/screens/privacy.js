// How customers prove who they are, how long their words are kept, and their right to both.

import {
  Button,
  Card,
  CopyBox,
  confirmDialog,
  Dialog,
  Field,
  Form,
  format,
  html,
  Loaded,
  Notice,
  Page,
  post,
  Switch,
  toast,
  url,
  useAction,
  useApi,
  useState,
} from '../../lib/ui.js';

const PERIODS = [30, 90, 180, 365, 730];

/** @param {string} secret */
const snippet = (secret) => `<?php
$claim = $customer_email . '|' . (time() + 3600);
$identity = $claim . '|' . hash_hmac('sha256', $claim,
    '${secret}');
?>
<script src="${url('widget.js')}" async
    data-identity="<?= htmlspecialchars($identity) ?>"></script>`;

/** @param {any} data */
function download(data) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 2)]));
  link.download = 'customer-data.json';
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const counted = ({ conversations, tickets, orders }) =>
  `${format.plural(conversations, 'chat')}, ${format.plural(tickets, 'ticket')} and ${format.plural(orders, 'order')}`;

/** Shows what was found, and lets the owner add the doubtful matches that are theirs. */
function Findings({ email, findings, erases, onClose }) {
  const [also, setAlso] = useState(/** @type {string[]} */ ([]));
  const [act, busy] = useAction(async () => {
    const reply = await post(`api/staff/privacy/${erases ? 'erase' : 'export'}`, { email, also });
    if (erases) toast(`Erased ${counted(reply)}`);
    else download(reply);
    onClose();
  });
  const doubt = ({
    id,
    title,
    at,
    email: other,
    text,
  }) => html`<${Switch} value=${also.includes(id)}
    label=${[title, other, at && format.date(at)].filter(Boolean).join(' · ')} hint=${text}
    onValue=${(on) => setAlso(on ? [...also, id] : also.filter((each) => each !== id))} />`;
  const doubts = html`<${Notice} tone="warning">
      These may be theirs, or somebody else’s. Switch on the ones that are theirs.${' '}
      ${erases && 'Other chats lose only this customer’s address, name, street and phone number.'}
    <//>
    ${findings.doubtful.map(doubt)}`;
  const footer = html`<${Button} onClick=${onClose}>Cancel<//>
    <${Button} kind=${erases ? 'danger' : 'primary'} busy=${busy} onClick=${act}>
      ${erases ? 'Erase' : 'Export'}
    <//>`;
  return html`<${Dialog} title=${erases ? 'Erase this customer?' : 'Export this customer?'}
    ...${{ footer, onClose }}>
    <p><strong>${email}</strong> has ${counted(findings)}.</p>
    ${erases && html`<p class="muted">Their words and details are blanked for good, and no import brings them back. Reports keep their counts.</p>`}
    ${findings.doubtful.length > 0 && doubts}
  <//>`;
}

function Customer() {
  const [email, setEmail] = useState('');
  const [search, setSearch] = useState(/** @type {Record<string, any> | null} */ (null));
  const [find, busy] = useAction(async (erases) => {
    const findings = await post('api/staff/privacy/find', { email });
    const isPlain = !erases && findings.found && findings.doubtful.length === 0;
    setSearch(isPlain ? null : { email, findings, erases });
    if (isPlain) download(await post('api/staff/privacy/export', { email }));
  });
  return html`<${Card} title="One customer’s data" subtitle="When they ask for a copy, or to be forgotten.">
    <${Form} onSubmit=${() => find(false)}>
      <${Field} label="Their e-mail address" type="email" required value=${email} onValue=${setEmail} />
      <div class="row">
        <${Button} type="submit" icon="download" disabled=${busy}>Export<//>
        <${Button} kind="danger" icon="trash" disabled=${!email || busy} onClick=${() => find(true)}>Erase<//>
        ${busy && html`<span class="spinner" role="status" aria-label="Searching" />`}
      </div>
    <//>
    ${search?.findings.message && html`<${Notice} tone="warning">${search.findings.message} Check the spelling.<//>`}
    ${search?.findings.found && html`<${Findings} ...${search} onClose=${() => setSearch(null)} />`}
  <//>`;
}

/** @param {{days: number | null, reload: () => unknown}} props */
function Retention({ days, reload }) {
  const [chosen, setChosen] = useState(String(days ?? ''));
  const [save, busy] = useAction(async () => {
    const period = Number(chosen) || null;
    const title = `Erase what is older than ${format.plural(period ?? 0, 'day')}?`;
    const text = 'Older chats and resolved tickets lose their words and photos for good.';
    const erasesMore = period && period < (days ?? Infinity);
    if (erasesMore && !(await confirmDialog({ title, text, action: 'Erase', danger: true })))
      return;
    await post('api/staff/privacy/retention', { days: period }).then(reload);
    toast('Saved');
  });
  const periods = [...new Set([...PERIODS, days ?? PERIODS[0]])].sort((a, b) => a - b);
  const options = [
    { value: '', label: 'For ever' },
    ...periods.map((value) => ({ value, label: format.plural(value, 'day') })),
  ];
  return html`<${Card} title="Retention" subtitle="How long customers’ words are kept. Card numbers never are.">
    <${Form} onSubmit=${save}>
      <${Field} label="Keep chats and resolved tickets" options=${options} value=${chosen} onValue=${setChosen}
        hint="Older ones lose their words and photos for good, within minutes of saving. Reports keep their counts." />
      <div class="row"><${Button} type="submit" kind="primary" disabled=${chosen === String(days ?? '')} busy=${busy}>Save<//></div>
    <//>
  <//>`;
}

/** @param {{privacy: any, reload: () => unknown}} props */
function Proof({ privacy: { order_lookup, can_mail, identity_secret }, reload }) {
  const [shown, setShown] = useState(false);
  const [renew] = useAction(async () => {
    const text = 'Your site must use the new secret before its customers are recognised again.';
    if (await confirmDialog({ title: 'Make a new secret?', text, action: 'Make one' })) {
      await post('api/staff/privacy/identity-secret').then(reload);
    }
  });
  const policy = can_mail
    ? 'Customers prove an order with a code that is mailed to its address.'
    : 'No mail server is set up, so the order number with its e-mail address gives status and tracking only.';
  return html`<${Card} title="Proof of ownership">
    ${order_lookup === 'open' ? html`<${Notice} tone="warning">The order number alone gives status and tracking. That ends when the demo is removed, unless ORDER_LOOKUP is open.<//>` : html`<${Notice} tone="success">${policy}<//>`}
    <p class="muted">Customers who are signed in to your site need no code if the widget’s tag carries a signed identity.</p>
    ${shown && html`<${CopyBox} text=${snippet(identity_secret)} />`}
    <div class="row">
      ${shown ? html`<${Button} icon="refresh-cw" onClick=${renew}>New secret<//>` : html`<${Button} icon="code" onClick=${() => setShown(true)}>Show the PHP snippet<//>`}
    </div>
  <//>`;
}

export default function Privacy() {
  const resource = useApi('api/staff/privacy');
  const { reload } = resource;
  const cards = (privacy) => html`<${Customer} />
    <${Retention} days=${privacy.retention_days} reload=${reload} />
    <${Proof} ...${{ privacy, reload }} />`;
  return html`<${Page} narrow title="Privacy"><${Loaded} of=${resource}>${cards}<//><//>`;
}
