// Purchase orders, suppliers and the rules for reordering.

import {
  Button,
  Card,
  Dialog,
  Empty,
  Field,
  Form,
  format,
  href,
  html,
  Loaded,
  navigate,
  Page,
  post,
  toast,
  useAction,
  useApi,
  useForm,
  useState,
} from '../../lib/ui.js';
import { OrderStatus, PurchaseOrder } from './stock/purchase-order.js';
import { DECIMAL } from './stock/wording.js';

export const stylesheet = 'stock/stock.css';

function Orders({ orders, currency }) {
  const line = (order) => {
    const notes = [
      format.plural(order.rows.length, 'product'),
      order.total != null && format.money(order.total, currency),
      order.expected_on &&
        !['received', 'closed'].includes(order.status) &&
        `expected ${format.date(order.expected_on)}`,
    ];
    return html`<li key=${order.id}><a href=${href(`purchasing/${order.id}`)}>
      <div class="grow">
        <strong>${order.number} · ${order.supplier ?? 'No supplier'}</strong>
        <p class="hint">${notes.filter(Boolean).join(' · ')}</p>
      </div>
      <${OrderStatus} order=${order} />
    </a></li>`;
  };
  return html`<${Card} flush title="Purchase orders">
    ${orders.length === 0 && html`<${Empty} icon="truck" title="No orders yet">An approved reorder draft becomes one order for each supplier.<//>`}
    <ul class="stock-list">${orders.map(line)}</ul>
  <//>`;
}

function SupplierDialog({ supplier, onSaved, onClose }) {
  const { values, bind } = useForm(supplier);
  const [save, busy] = useAction(async () => {
    await post('api/staff/suppliers', { ...values, lead_days: Number(values.lead_days) }).then(
      onSaved,
    );
    onClose();
  }, 'Supplier saved');
  return html`<${Dialog} title=${supplier.id ? 'Edit supplier' : 'New supplier'} onClose=${onClose} onSubmit=${save}
    footer=${html`<${Button} kind="primary" type="submit" busy=${busy}>Save<//>`}>
    <${Field} label="Name" required maxlength="200" ...${bind('name')} />
    <${Field} label="E-mail for orders" type="email" ...${bind('email')} />
    <${Field} label="Days from order to delivery" type="number" min="0" max="365" required ...${bind('lead_days')} />
  <//>`;
}

function Suppliers({ suppliers, isOwner, onSaved }) {
  const [edited, setEdited] = useState(/** @type {any} */ (null));
  return html`<${Card} flush title="Suppliers" subtitle="Choose each product’s supplier under Stock, or let an approved bill do it."
    actions=${isOwner && html`<${Button} small icon="plus" onClick=${() => setEdited({ lead_days: 7 })}>Add<//>`}>
    <ul class="stock-list">${suppliers.map(
      (supplier) => html`<li key=${supplier.id}>
        <div class="grow">
          <strong>${supplier.name}</strong>
          <p class="hint">${supplier.email ?? 'No e-mail'} · delivers in ${format.plural(supplier.lead_days, 'day')}</p>
        </div>
        ${isOwner && html`<${Button} small kind="ghost" icon="pencil" label="Edit ${supplier.name}" onClick=${() => setEdited(supplier)} />`}
      </li>`,
    )}</ul>
    ${edited && html`<${SupplierDialog} supplier=${edited} onSaved=${onSaved} onClose=${() => setEdited(null)} />`}
  <//>`;
}

function Rules({ rules }) {
  const { values, bind } = useForm(rules);
  const [save, busy] = useAction(
    () =>
      post('api/staff/purchasing/rules', {
        reorder_at: Number(values.reorder_at),
        cover_days: Number(values.cover_days),
      }),
    'Rules saved',
  );
  return html`<${Form} onSubmit=${save}>
    <${Card} title="Reorder rules" footer=${html`<${Button} type="submit" busy=${busy}>Save<//>`}>
      <div class="grid">
        <${Field} label="Reorder at" required ...${DECIMAL} hint="For products with no threshold of their own." ...${bind('reorder_at')} />
        <${Field} label="Days of sales to order" type="number" min="1" max="365" required hint="At the rate of the last 30 days." ...${bind('cover_days')} />
      </div>
    <//>
  <//>`;
}

function Overview({ currency, isOwner }) {
  const all = useApi('api/staff/purchasing');
  const [draft, busy] = useAction(async () => {
    const { proposal, question } = await post('api/stock/reorder');
    const editor = proposal?.detail.edited_by;
    if (editor)
      toast(`${editor} has worked on this draft, so it was kept. Reject it to start afresh.`);
    if (proposal) navigate(`approvals/${proposal.id}`);
    else toast(question);
  });
  return html`<${Page} narrow title="Purchasing"
    actions=${html`<${Button} kind="primary" icon="sparkles" busy=${busy} onClick=${draft}>Draft a reorder<//>`}>
    <${Loaded} of=${all}>${({ orders, suppliers, rules }) => html`
      <${Orders} orders=${orders} currency=${currency} />
      <${Suppliers} suppliers=${suppliers} isOwner=${isOwner} onSaved=${all.reload} />
      ${isOwner && html`<${Rules} rules=${rules} />`}`}<//>
  <//>`;
}

export default function Purchasing({ user, shop, path }) {
  const props = { currency: shop.currency, isOwner: user.role === 'owner' };
  return path[0]
    ? html`<${PurchaseOrder} key=${path[0]} id=${Number(path[0])} ...${props} />`
    : html`<${Overview} ...${props} />`;
}
