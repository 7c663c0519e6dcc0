// What is on the shelves.

import {
  Badge,
  Button,
  Card,
  Empty,
  format,
  href,
  html,
  Loaded,
  navigate,
  Page,
  Pager,
  SearchBox,
  Tabs,
  useApi,
  useDebounced,
} from '../../lib/ui.js';
import { History } from './stock/history.js';
import { amountOf } from './stock/wording.js';

export const stylesheet = 'stock/stock.css';

const VIEWS = [
  { value: '', label: 'All' },
  { value: 'low', label: 'Low' },
  { value: 'out', label: 'Out' },
];

function Level({ product: { stock, is_low } }) {
  if (stock == null) return html`<${Badge}>Not counted<//>`;
  if (stock <= 0) return html`<${Badge} tone="danger">Out<//>`;
  return is_low && html`<${Badge} tone="warning">Low<//>`;
}

function Line({ product }) {
  const notes = [
    product.sku,
    product.on_order > 0 && `${amountOf(product.on_order, product.unit)} on order`,
    product.expected_on && `due ${format.date(product.expected_on)}`,
    product.lost_demand > 0 && `${product.lost_demand} asked while out`,
  ];
  return html`<li><a href=${href(`stock/${product.id}`)}>
    <div class="grow"><strong>${product.name}</strong><p class="hint">${notes.filter(Boolean).join(' · ')}</p></div>
    <${Level} product=${product} />
    <span class="stock-level">${amountOf(product.stock, product.unit)}</span>
  </a></li>`;
}

function List({ query: { q = '', show = '', offset } }) {
  const list = useApi('api/staff/stock', { query: { q: useDebounced(q), show, offset } });
  const filter = (change) => navigate('stock', { q, show, ...change }, { replace: true });

  return html`<${Page} narrow title="Stock"
    actions=${html`<${Button} kind="primary" icon="plus" href=${href('stockroom')}>Record a change<//>`}>
    <div class="row">
      <div class="grow"><${SearchBox} label="Name or SKU" value=${q} onValue=${(value) => filter({ q: value })} /></div>
      <${Tabs} label="Level" options=${VIEWS} value=${show} onValue=${(value) => filter({ show: value })} />
    </div>
    <${Card} flush><${Loaded} of=${list}>${({ products, next }) => html`
      ${products.length === 0 && html`<${Empty} icon="boxes" title="No products here" />`}
      <ul class="stock-list">${products.map((product) => html`<${Line} key=${product.id} product=${product} />`)}</ul>
      <${Pager} onPrevious=${offset && (() => history.back())} onNext=${next && (() => navigate('stock', { q, show, offset: next }))} />`}<//><//>
  <//>`;
}

export default function Stock({ user, path, query }) {
  if (!path[0]) return html`<${List} query=${query} />`;
  return html`<${History} key=${path[0]} id=${Number(path[0])} before=${query.before} isOwner=${user.role === 'owner'} />`;
}
