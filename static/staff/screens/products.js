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
  { value: '', label: 'On sale' },
  { value: 'out', label: 'Out of stock' },
  { value: 'hidden', label: 'Hidden' },
];

function ProductForm({ product, currency, isOwner }) {
  const { values, bind } = useForm(product);
  const field = (name) => ({ ...bind(name), disabled: !isOwner });
  const [save, busy] = useAction(async () => {
    const form = edited(values, product);
    for (const name of ['price', 'stock']) form[name] &&= Number(form[name]);
    await post(`api/staff/products/${product.id}`, form);
    navigate('products');
  }, 'Product saved');

  return html`<${Form} onSubmit=${save}>
    <${Card} title="Details" subtitle="The agent tells customers only what is written here.">
      <${Field} label="Name" required ...${field('name')} />
      <div class="grid">
        <${Field} label="SKU" ...${field('sku')} />
        <${Field} label="Category" ...${field('category')} />
      </div>
      <${Field} label="Specifications" rows="2" ...${field('specs')} />
      <${Field} label="Description" rows="5" ...${field('description')} />
      <${Field} label="Warranty" ...${field('warranty')} />
    <//>
    <${Card} title="Price and stock">
      <div class="grid">
        <${Field} label="Price (${currency})" type="number" min="0" step="any" ...${field('price')} />
        <${Field} label="Stock" type="number" step="any" required=${product.stock != null}
          hint="A new count goes into the stock ledger under your name." ...${field('stock')} />
      </div>
      ${
        (values.stock ?? '') === '' &&
        html`<${Switch} label="In stock" hint="For a product whose stock you do not count."
          ...${field('is_available')} />`
      }
      <${Switch} label="On sale" hint="Customers are not told of a product that is not on sale."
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
