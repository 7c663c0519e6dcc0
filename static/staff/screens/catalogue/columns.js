// How products and orders look in a table, in their lists and in an import's preview.

import { Badge, format, html } from '../../../lib/ui.js';

export const STATUS_TONES = {
  pending: 'warning',
  on_hold: 'warning',
  processing: 'neutral',
  partly_shipped: 'info',
  shipped: 'info',
  out_for_delivery: 'info',
  delivered: 'success',
  cancelled: 'danger',
  returned: 'neutral',
  refunded: 'neutral',
  failed: 'danger',
};

export const STATUS_OPTIONS = Object.keys(STATUS_TONES).map((value) => ({
  value,
  label: format.label(value),
}));

/** @param {{status: string}} order */
export const statusBadge = ({ status }) =>
  html`<${Badge} dot tone=${STATUS_TONES[status]}>${format.label(status)}<//>`;

const demoBadge = (row) => row.is_demo && html` <${Badge}>Demo<//>`;

function stockCell({ stock, is_available, allows_backorder }) {
  if (stock > 0) return format.number(stock, 3);
  if (stock === null && is_available) return html`<span class="muted">Not counted</span>`;
  if (allows_backorder) return html`<${Badge} tone="info">On backorder<//>`;
  return html`<${Badge} tone="warning">Out of stock<//>`;
}

/** @param {string} currency */
export const productColumns = (currency) => [
  {
    title: 'Product',
    cell: (product) =>
      html`${product.name}${demoBadge(product)}${!product.is_active && html` <${Badge}>Hidden<//>`}`,
  },
  { title: 'SKU', key: 'sku' },
  { title: 'Category', key: 'category' },
  {
    title: 'Price',
    numeric: true,
    cell: ({ price, regular_price: before }) =>
      html`${before && html`<s class="muted">${format.money(before, currency)}</s> `}${format.money(price, currency)}`,
  },
  { title: 'Stock', numeric: true, cell: stockCell },
];

export const ORDER_COLUMNS = [
  { title: 'Order', cell: (order) => html`${order.number}${demoBadge(order)}` },
  { title: 'Customer', cell: (order) => order.customer_name ?? order.email ?? '–' },
  { title: 'Placed', cell: (order) => format.date(order.placed_at) },
  { title: 'Status', cell: statusBadge },
  {
    title: 'Tracking',
    cell: ({ shipments }) =>
      shipments.length > 1 ? `${shipments.length} parcels` : (shipments[0]?.tracking_number ?? '–'),
  },
  { title: 'Total', numeric: true, cell: (order) => format.money(order.total, order.currency) },
];
