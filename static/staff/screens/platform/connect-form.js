// The shop's address and keys. They are tried before they are kept, and never shown again.

import {
  Button,
  Field,
  Form,
  html,
  Notice,
  post,
  Tabs,
  useForm,
  useState,
} from '../../../lib/ui.js';

const PLATFORMS = [
  {
    value: 'woocommerce',
    label: 'WooCommerce',
    steps: `In WordPress, open WooCommerce, Settings, Advanced, REST API, and add a key. Choose
      Read/Write if approvals are to act in your shop; otherwise Read will do.`,
    example: 'https://shop.example.com',
    keyName: 'Consumer key',
    secretName: 'Consumer secret',
  },
  {
    value: 'shopify',
    label: 'Shopify',
    steps: `In Shopify’s Dev Dashboard, create an app with the scopes read_orders, read_products,
      read_inventory, read_locations and read_legal_policies. Add write_orders and write_inventory
      if approvals are to act in your shop. Release it, and install it on your store.`,
    example: 'https://my-shop.myshopify.com',
    keyName: 'Client ID',
    secretName: 'Client secret',
  },
];

/** @param {{known?: {name: string, url: string}, onDone: () => unknown, onCancel?: () => void}} props */
export function ConnectForm({ known, onDone, onCancel }) {
  const { values, bind } = useForm({ name: known?.name ?? 'woocommerce', url: known?.url ?? '' });
  const [hasToken, setHasToken] = useState(false);
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState('');
  const { name, url, key, secret, token } = /** @type {Record<string, string>} */ (values);
  const { steps, example, keyName, secretName } =
    PLATFORMS.find(({ value }) => value === name) ?? PLATFORMS[0];
  const usesToken = hasToken && name === 'shopify';

  const connect = async () => {
    setBusy(true);
    setRefusal('');
    await post('api/staff/platform', { name, url, ...(usesToken ? { token } : { key, secret }) })
      .then(onDone)
      .catch((error) => setRefusal(error.message));
    setBusy(false);
  };
  const plain = { required: true, autocomplete: 'off', spellcheck: false };
  const hidden = { ...plain, type: 'password', autocomplete: 'new-password' };

  return html`<${Form} onSubmit=${connect}>
    <div><${Tabs} label="Platform" options=${PLATFORMS} ...${bind('name')} /></div>
    <p class="muted">${steps}</p>
    <${Field} label="Shop address" inputmode="url" placeholder=${example} ...${plain} ...${bind('url')} />
    ${
      usesToken
        ? html`<${Field} label="Admin API access token" ...${hidden} ...${bind('token')} />`
        : html`<div class="grid">
            <${Field} label=${keyName} ...${plain} ...${bind('key')} />
            <${Field} label=${secretName} ...${hidden} ...${bind('secret')} />
          </div>`
    }
    ${refusal && html`<${Notice} tone="danger">${refusal}<//>`}
    <div class="row">
      <${Button} kind="primary" type="submit" icon="link" busy=${busy}>Connect<//>
      ${onCancel && html`<${Button} onClick=${onCancel}>Cancel<//>`}
      ${
        name === 'shopify' &&
        html`<${Button} kind="ghost" onClick=${() => setHasToken(!hasToken)}>
          ${hasToken ? 'I have a client ID' : 'I have an older token'}
        <//>`
      }
    </div>
  <//>`;
}
