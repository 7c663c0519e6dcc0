// The catalogue, and the form for one product.

import {
  Button,
  Card,
  Field,
  Form,
  href,
  html,
  Loaded,
  navigate,
  Page,
  post,
  Switch,
  Tabs,
  useAction,
  useApi,
  useForm,
} from '../../lib/ui.js';
import { productColumns } from './catalogue/columns.js';
import { edited, List } from './catalogue/list.js';

export const stylesheet = 'catalogue.css';

const VIEWS = [
  { value: '', label: 'For sale' },
  { value: 'out', label: 'Out of stock' },
  { value: 'hidden', label: 'Hidden' },
];

const MAX_OPTIONS = 5;

/** @typedef {{name?: string, value?: string}} Option */

/** @param {{value?: Option[], onValue: (options: Option[]) => void, disabled: boolean}} props */
function Options({ value: options = [], onValue, disabled }) {
  const row = (option, index) => {
    const bind = (key) => ({
      value: option[key],
      onValue: (text) => onValue(options.with(index, { ...option, [key]: text })),
      required: true,
      disabled,
    });
    return html`<div class="catalogue-option">
      <${Field} label="Option" placeholder="Size" ...${bind('name')} />
      <${Field} label="Value" placeholder="Large" ...${bind('value')} />
      <${Button} icon="trash" label="Remove option" disabled=${disabled}
        onClick=${() => onValue(options.toSpliced(index, 1))} />
    </div>`;
  };
  return html`${options.map(row)}
    <div><${Button} small icon="plus" disabled=${disabled || options.length >= MAX_OPTIONS}
      onClick=${() => onValue([...options, {}])}>Add an option<//></div>`;
}

function ProductForm({ product: stored, currency, isOwner }) {
  const product = { ...stored, tags: stored.tags?.join(', ') };
  const { values, bind } = useForm(product);
  const field = (name) => ({ ...bind(name), disabled: !isOwner });
  const [save, busy] = useAction(async () => {
    const form = edited(values, product);
    for (const name of ['price', 'regular_price', 'stock']) form[name] &&= Number(form[name]);
    if ('tags' in form) form.tags = form.tags?.split(',') ?? [];
    await post(`api/staff/products/${product.id}`, form);
    navigate('products');
  }, 'Product saved');

  const stockHint = product.shares_stock
    ? 'Its variants are sold from this one count.'
    : 'A new count goes into the stock ledger under your name.';

  return html`<${Form} onSubmit=${save}>
    <${Card} title="Details" subtitle="The agent tells customers only what is written here.">
      <${Field} label="Name" required ...${field('name')} />
      <div class="grid">
        <${Field} label="SKU" ...${field('sku')} />
        <${Field} label="Category" ...${field('category')} />
      </div>
      <${Field} label="Specifications" rows="2" ...${field('specs')} />
      <${Field} label="Description" rows="5" ...${field('description')} />
      <div class="grid">
        <${Field} label="Warranty" ...${field('warranty')} />
        <${Field} label="Tags" placeholder="gift, organic" ...${field('tags')} />
      </div>
    <//>
    <${Card} title="Variant" subtitle="Sizes or colours of one product are shown together.">
      <${Field} label="Variant of" hint="The product's title. Leave it empty if this one stands alone."
        ...${field('family')} />
      <${Options} ...${field('options')} />
    <//>
    <${Card} title="On the web" subtitle="For the product's card in the chat.">
      <${Field} label="Link to its page" type="url" ...${field('url')} />
      <${Field} label="Link to its picture" type="url" ...${field('image_url')} />
    <//>
    <${Card} title="Price and stock">
      <div class="grid">
        <${Field} label="Price (${currency})" type="number" min="0" step="any" ...${field('price')} />
        <${Field} label="Price before the sale" type="number" min="0" step="any"
          hint="Empty unless it is reduced." ...${field('regular_price')} />
        <${Field} label="Stock" type="number" step="any" required=${product.stock != null}
          hint=${stockHint} ...${field('stock')} />
      </div>
      ${
        (values.stock ?? '') === '' &&
        html`<${Switch} label="In stock" hint="For a product whose stock you do not count."
          ...${field('is_available')} />`
      }
      <${Switch} label="Sell when out of stock" hint="Customers hear that it can be ordered."
        ...${field('allows_backorder')} />
      <${Switch} label="For sale" hint="Turn this off to hide the product from customers."
        ...${field('is_active')} />
    <//>
    ${
      isOwner &&
      html`<div class="row catalogue-save">
        <${Button} kind="primary" type="submit" busy=${busy}>Save<//>
      </div>`
    }
  <//>`;
}

function Product({ id, currency, isOwner }) {
  const isNew = id === 'new';
  const resource = useApi(!isNew && `api/staff/products/${id}`);
  const form = ({ product }) => html`<${ProductForm} ...${{ product, currency, isOwner }} />`;
  const title = isNew ? 'New product' : (resource.data?.product.name ?? 'Product');
  const blank = { product: { id, is_active: true, is_available: true } };

  return html`<${Page} narrow back=${href('products')} title=${title}>
    ${isNew ? form(blank) : html`<${Loaded} of=${resource}>${form}<//>`}
  <//>`;
}

/** @param {import('../shell.js').ScreenProps} props */
export default function Products({ user, shop: { currency }, path: [id], query }) {
  const isOwner = user.role === 'owner';
  if (id) return html`<${Product} key=${id} ...${{ id, currency, isOwner }} />`;

  const filter = (change) => html`<${Tabs} label="Show" options=${VIEWS} value=${query.show ?? ''}
    onValue=${(show) => change({ show })} />`;
  const add = html`<${Button} kind="primary" icon="plus" href=${href('products/new')}>Add<//>`;
  return html`<${List} kind="products" title="Products" icon="tag" action=${add}
    searchLabel="Name, SKU or category" columns=${productColumns(currency)}
    ...${{ query, isOwner, filter }} />`;
}
