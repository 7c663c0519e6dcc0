// The ways that orders stay current, and when each was last heard from.

import {
  Badge,
  Button,
  Card,
  CopyBox,
  href,
  html,
  Loaded,
  Notice,
  Time,
  url,
  useApi,
} from '../../../lib/ui.js';

const GUIDES = {
  shopify: {
    title: 'Shopify',
    steps: `In Shopify, under Settings, Notifications, Webhooks, send the order events (creation,
      update, fulfilment, cancellation) as JSON to this address. Then set SHOPIFY_WEBHOOK_SECRET
      on this server to the signing key shown there.`,
    snippet: url('api/webhooks/shopify'),
  },
  woocommerce: {
    title: 'WooCommerce',
    steps: `Set WOOCOMMERCE_WEBHOOK_SECRET on this server to a long run of letters and digits. In
      WooCommerce, under Settings, Advanced, Webhooks, send “Order created” and “Order updated” to
      this address with the same secret.`,
    snippet: url('api/webhooks/woocommerce'),
  },
  api: {
    title: 'Any other shop',
    steps: 'Send new and changed orders with an API token. Fields that you leave out are kept.',
    snippet: `curl -H "Authorization: Bearer $TOKEN" ${url('api/staff/orders')} \\
  --data '{"number": "1001", "carrier": "UPS", "tracking_number": "1Z999AA10123456784"}'`,
  },
};

function Source({ name, is_on, heard_at, summary, refused_at, refusal }) {
  const { title, steps, snippet } = GUIDES[name];
  const isFailing = is_on && refused_at && !(new Date(heard_at) > new Date(refused_at));
  const state = heard_at
    ? html`<${Badge} dot tone="success">Heard <${Time} value=${heard_at} /><//>`
    : html`<${Badge}>Nothing heard yet<//>`;

  return html`<details class="import-source" open=${Boolean(isFailing)}>
    <summary>
      <span class="grow"><strong>${title}</strong> <span class="hint">${summary}</span></span>
      ${is_on ? state : html`<${Badge}>Off<//>`}
    </summary>
    <div class="stack">
      ${
        isFailing &&
        html`<${Notice} tone="warning">
          The last delivery was refused (<${Time} value=${refused_at} />). ${refusal}
        <//>`
      }
      <p class="muted">${steps}</p>
      <${CopyBox} text=${snippet} />
    </div>
  </details>`;
}

/** A connection needs none of the steps above, so they are not shown for its platform. */
function Connected({ name }) {
  return html`<details class="import-source">
    <summary>
      <strong class="grow">${GUIDES[name].title}</strong>
      <${Badge} dot tone="success">Connected<//>
    </summary>
    <div class="stack">
      <p class="muted">The connection keeps products and orders current, with nothing to set up here.</p>
      <div><${Button} icon="link" href=${href('platform')}>See the connection<//></div>
    </div>
  </details>`;
}

export function Sources() {
  const connected = useApi('api/staff/platform').data?.platform?.name;
  const resource = useApi('api/staff/sources', { every: 15000 });
  const file = resource.data?.sources.find(({ name }) => name === 'file');
  const footer =
    file?.heard_at &&
    html`<span class="hint grow">
      A file was last imported <${Time} value=${file.heard_at} />. ${file.summary}.
    </span>`;
  const row = (source) =>
    html`<${source.name === connected && !source.is_on ? Connected : Source} ...${source} />`;
  const rows = ({ sources }) => sources.filter(({ name }) => name in GUIDES).map(row);

  return html`<${Card} flush title="Keep orders current" footer=${footer}
    subtitle="Let your shop send each order as it changes.">
    <${Loaded} of=${resource}>${rows}<//>
  <//>`;
}
