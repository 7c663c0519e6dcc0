// The orders, and the form for one order and its parcels.

import {
  Button,
  Card,
  Field,
  Form,
  format,
  href,
  html,
  Input,
  Loaded,
  Page,
  post,
  Table,
  useAction,
  useApi,
  useForm,
} from '../../lib/ui.js';
import { ORDER_COLUMNS, STATUS_OPTIONS, statusBadge } from './catalogue/columns.js';
import { edited, List } from './catalogue/list.js';
import { Refunds } from './platform/refunds.js';

export const stylesheet = ['catalogue.css', 'platform/platform.css'];

function Items({ order: { items, total, currency } }) {
  const columns = [
    { title: 'Item', key: 'name' },
    { title: 'SKU', key: 'sku' },
    { title: 'Quantity', numeric: true, cell: (item) => format.number(item.quantity, 3) },
    { title: 'Price', numeric: true, cell: (item) => format.money(item.price, currency) },
  ];
  const sum = total !== null && html`<strong>Total ${format.money(total, currency)}</strong>`;
  return html`<${Card} flush title="Items" actions=${sum}>
    <${Table} rows=${items} columns=${columns}
      empty=${html`<p class="card-body muted">No items were imported with this order.</p>`} />
  <//>`;
}

function Parcels({ value: parcels, onValue }) {
  const row = (parcel, index) => {
    // The link belonged to the old number or carrier; the server makes a new one.
    const bind = (name) => ({
      value: parcel[name],
      onValue: (text) =>
        onValue(parcels.with(index, { ...parcel, [name]: text, tracking_url: '' })),
    });
    const link = parcel.tracking_url && { href: parcel.tracking_url, target: '_blank' };
    return html`<div class="catalogue-parcel">
      <${Field} label="Tracking number" required ...${bind('tracking_number')} />
      <${Field} label="Carrier" ...${bind('carrier')} />
      <${Button} icon="external-link" label="Track" rel="noreferrer" ...${link || { disabled: true }} />
      <${Button} icon="trash" label="Remove parcel"
        onClick=${() => onValue(parcels.toSpliced(index, 1))} />
    </div>`;
  };
  return html`${parcels.map(row)}
    <div><${Button} small icon="plus" onClick=${() => onValue([...parcels, {}])}>Add a parcel<//></div>`;
}

function OrderForm({ order, onSaved }) {
  const { values, bind } = useForm(order);
  const [save, busy] = useAction(
    () => post(`api/staff/orders/${order.id}`, edited(values, order)).then(onSaved),
    'Order saved',
  );

  return html`<${Form} onSubmit=${save}>
    <${Items} order=${order} />
    <${Card} title="Delivery" subtitle="What the customer hears when they ask about this order.">
      <div class="grid">
        <${Field} label="Status" options=${STATUS_OPTIONS} ...${bind('status')} />
        <${Field} label="Expected delivery" type="date" ...${bind('eta')} />
      </div>
      <${Parcels} ...${bind('shipments')} />
    <//>
    <${Card} title="Customer">
      <div class="grid">
        <${Field} label="Name" ...${bind('customer_name')} />
        <${Field} label="E-mail" type="email" ...${bind('email')} />
      </div>
      <${Field} label="Shipping address" rows="4" ...${bind('shipping_address')} />
    <//>
    <div class="row catalogue-save">
      <${Button} kind="primary" type="submit" busy=${busy}>Save<//>
    </div>
  <//>`;
}

function Order({ id, user }) {
  const resource = useApi(`api/staff/orders/${id}`);
  const order = resource.data?.order;
  return html`<${Page} narrow back=${href('orders')} title=${order ? `Order ${order.number}` : 'Order'}
    subtitle=${order?.placed_at && `Placed ${format.dateTime(order.placed_at)}`}
    actions=${order && statusBadge(order)}>
    <${Loaded} of=${resource}>
      ${() => html`<${Refunds} order=${order} user=${user} />
        <${OrderForm} key=${order} order=${order} onSaved=${resource.reload} />`}
    <//>
  <//>`;
}

/** @param {import('../shell.js').ScreenProps} props */
export default function Orders({ user, path: [id], query }) {
  if (id) return html`<${Order} key=${id} id=${id} user=${user} />`;

  const filter = (change) => html`<${Input} aria-label="Status" value=${query.status}
    options=${[{ value: '', label: 'Any status' }, ...STATUS_OPTIONS]}
    onValue=${(status) => change({ status })} />`;
  return html`<${List} kind="orders" title="Orders" icon="shopping-bag" columns=${ORDER_COLUMNS}
    searchLabel="Order, e-mail, name or tracking number" isOwner=${user.role === 'owner'}
    ...${{ query, filter }} />`;
}
