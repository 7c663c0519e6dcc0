// The order that a customer mentioned, and the others under their address.

import { Badge, Facts, format, href, html } from '../../../lib/ui.js';
import { Section } from './panes.js';

export function Order({ order }) {
  if (!order) return null;
  const lines = (texts) => texts.length > 0 && texts.map((text) => html`<p>${text}</p>`);
  return html`<${Section} title="Order">
    <div class="row spread">
      <a href=${href(`orders/${order.id}`)}><strong>${order.number}</strong></a>
      <${Badge} tone="info">${format.label(order.status)}<//>
    </div>
    <${Facts} items=${[
      ['Buyer', lines([order.customer_name, order.email].filter(Boolean))],
      ['Placed', order.placed_at && format.date(order.placed_at)],
      ['Items', lines(order.items.map((item) => `${item.quantity} × ${item.name}`))],
      ['Total', order.total != null && format.money(order.total, order.currency)],
      ['Tracking', lines(order.shipments.map((s) => `${s.carrier ?? ''} ${s.tracking_number}`))],
    ]} />
    ${
      order.is_proven
        ? html`<p class="hint text-success">The customer has proved that it is theirs.</p>`
        : html`<p class="hint">The customer named it, but has not proved that it is theirs.</p>`
    }
  <//>`;
}

export function SenderOrders({ orders }) {
  const row = ({ id, number, status, placed_at }) => html`<a class="desk-other"
    href=${href(`orders/${id}`)}>
    <span class="grow truncate">${number} <span class="hint">${placed_at && format.date(placed_at)}</span></span>
    <${Badge} tone="info">${format.label(status)}<//>
  </a>`;
  return orders.length > 0 && html`<${Section} title="Their orders">${orders.map(row)}<//>`;
}
