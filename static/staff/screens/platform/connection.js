// The form until a shop is connected; then its progress, its health and the write-back switches.

import {
  api,
  Badge,
  Button,
  Card,
  confirmDialog,
  Facts,
  format,
  href,
  html,
  Loaded,
  Notice,
  post,
  Switch,
  Time,
  useAction,
  useApi,
  useState,
} from '../../../lib/ui.js';
import { ConnectForm } from './connect-form.js';

const PATH = 'api/staff/platform';

function Progress({ name, held, total, is_loaded }) {
  const label = format.label(name);
  return html`<div class="platform-progress">
    <span class="hint">${label}</span>
    <strong>${format.number(held)}${!is_loaded && total > 0 && html` <span class="hint">of ${format.number(total)}</span>`}</strong>
    ${!is_loaded && html`<progress aria-label="${label} loaded" max=${total || 1} value=${held} />`}
  </div>`;
}

function Standing({ platform: { failure, pulled_at, is_stale } }) {
  if (failure) return html`<${Badge} dot tone="danger">Failing<//>`;
  if (!pulled_at) return html`<${Badge} dot tone="info">Loading<//>`;
  return html`<${Badge} dot tone=${is_stale ? 'warning' : 'success'}>${is_stale ? 'Out of date' : 'Up to date'}<//>`;
}

function Health({ platform, isFixed, onChange, onNewKeys }) {
  const { title, url, failure, failing_since, pulled_at, resources, notes, refused } = platform;
  const [pull] = useAction(() => post(`${PATH}/pull`).then(onChange));
  const [disconnect] = useAction(async () => {
    const isSure = await confirmDialog({
      title: `Disconnect ${title}?`,
      text: 'The keys are deleted. Products and orders stay, but are no longer kept current.',
      action: 'Disconnect',
      danger: true,
    });
    if (isSure) await api(PATH, { method: 'DELETE' }).then(onChange);
  });
  const trouble = platform.webhook_trouble;
  const facts = [
    ['Last read', pulled_at && html`<${Time} value=${pulled_at} />`],
    [
      'Updates',
      platform.has_webhooks
        ? 'Sent by webhook, and checked every minute'
        : html`Checked every minute${trouble && html`<p class="hint">No webhooks. ${trouble}</p>`}`,
    ],
    ['Keys', isFixed && 'In the server’s settings'],
  ];
  const footer = html`${
    !isFixed &&
    html`<${Button} kind="ghost" onClick=${disconnect}>Disconnect<//>
      <${Button} onClick=${onNewKeys}>New keys<//>`
  }<${Button} icon="refresh-cw" busy=${platform.is_pulling} onClick=${pull}>Read now<//>`;

  return html`<${Card} title=${title} subtitle=${url} footer=${footer}
    actions=${html`<${Standing} platform=${platform} />`}>
    ${failure && html`<${Notice} tone="danger">${failure} <span class="hint">It began <${Time} value=${failing_since} />, and is tried again every minute.</span><//>`}
    <div class="platform-counts">${resources.map((each) => html`<${Progress} ...${each} />`)}</div>
    <${Facts} items=${facts} />
    ${notes.map((note) => html`<${Notice}>${note}<//>`)}
    ${refused.map(
      ({ resource, id, refusal }) =>
        html`<${Notice} tone="warning">Left out of the ${resource}: id ${id}. ${refusal}<//>`,
    )}
  <//>`;
}

function WriteBack({ platform: { title, writes_orders, writes_stock }, onChange }) {
  const [asked, setAsked] = useState(/** @type {Record<string, boolean>} */ ({}));
  const [set, busy] = useAction(async (change) => {
    setAsked(change);
    await post(`${PATH}/write-back`, change)
      .then(onChange)
      .finally(() => setAsked({}));
  }, 'Saved');

  return html`<${Card} title="Let approvals act in ${title}"
    subtitle="While a switch is off, an approval leaves a task for you to do there by hand.">
    <${Switch} label="Orders" disabled=${busy} value=${asked.orders ?? writes_orders}
      hint="Cancel, change the address and refund. Only an owner can approve what moves money."
      onValue=${(orders) => set({ orders })} />
    <${Switch} label="Stock" disabled=${busy} value=${asked.stock ?? writes_stock}
      hint="Send approved deliveries, losses and counts, each as a change to the shop’s own number."
      onValue=${(stock) => set({ stock })} />
  <//>`;
}

/** @param {{shop: {is_demo: boolean}, onSaved: () => unknown}} props */
export function Connection({ shop, onSaved }) {
  const resource = useApi(PATH, { every: 2000 });
  const [isEditing, setEditing] = useState(false);
  const onDone = () => Promise.all([resource.reload(), onSaved()]).then(() => setEditing(false));
  const demo = html`<${Notice} tone="warning" action=${html`<${Button} small href=${href('setup')}>Get started<//>`}>
    Remove the demo data before you go live. Until then, an order number alone shows an order’s status.
  <//>`;

  return html`<${Loaded} of=${resource}>${({ platform, is_in_settings }) =>
    !platform || isEditing
      ? html`<${Card}><${ConnectForm} known=${platform} onDone=${onDone}
          onCancel=${platform && (() => setEditing(false))} /><//>`
      : html`${shop.is_demo && demo}
          <${Health} platform=${platform} isFixed=${is_in_settings} onChange=${resource.reload}
            onNewKeys=${() => setEditing(true)} />
          <${WriteBack} platform=${platform} onChange=${resource.reload} />`}<//>`;
}
