// One purchase order: sending it, and booking what comes.

import {
  Badge,
  Button,
  Card,
  Form,
  format,
  href,
  html,
  Input,
  Loaded,
  Notice,
  navigate,
  Page,
  post,
  toast,
  url,
  useAction,
  useApi,
  useRef,
  useState,
} from '../../../lib/ui.js';
import { isAwaited, MailButton, Terms } from './order-terms.js';
import { amountOf, DECIMAL } from './wording.js';

const TONES = { open: 'info', partly_received: 'warning', received: 'success' };

export function OrderStatus({ order }) {
  return html`<${Badge} dot tone=${TONES[order.status]}>${format.label(order.status)}<//>`;
}

const dueOf = (row) => Number((row.quantity - row.received).toFixed(6));
const allDue = (order) => Object.fromEntries(order.rows.map((row) => [row.product_id, dueOf(row)]));

function Delivery({ order, currency, isOwner, onSaved }) {
  // Filled in for a first delivery only: after one is booked, a second tap must find nothing to book.
  const [counts, setCounts] = useState(
    order.status === 'open' && order.waiting.length === 0 ? allDue(order) : {},
  );
  const countOf = (row) => counts[row.product_id] ?? '';
  const isBlank = order.rows.every((row) => countOf(row) === '');
  // Kept until its approval is answered, so that trying again approves the same proposal.
  const proposed = useRef(/** @type {any} */ (null));

  const [receive, busy] = useAction(async () => {
    const rows = order.rows.map((row) => ({
      product_id: row.product_id,
      quantity: Number(countOf(row)),
    }));
    if (proposed.current?.rows !== JSON.stringify(rows)) {
      const proposal = await post(`api/staff/purchase-orders/${order.id}/receive`, { rows });
      proposed.current = { ...proposal, rows: JSON.stringify(rows) };
    }
    const { id, revision, warnings } = proposed.current;
    if (!isOwner || warnings.length > 0) return navigate(`approvals/${id}`);
    await post(`api/staff/proposals/${id}/approve`, { revision }).catch((refusal) => {
      if (refusal.status >= 400 && refusal.status < 500) proposed.current = null;
      throw refusal;
    });
    proposed.current = null;
    setCounts({});
    toast('Delivery booked. Stock is updated.');
    await onSaved();
  });
  const footer = html`<strong class="delivery-total">${order.total != null && `Total ${format.money(order.total, currency)}`}</strong>
    ${isAwaited(order) && html`<${Button} kind="primary" type="submit" icon="truck" busy=${busy} disabled=${isBlank}>${isOwner ? 'Book the delivery' : 'Send for approval'}<//>`}`;

  return html`<${Form} onSubmit=${receive}>
    <${Card} flush title="Goods" footer=${footer} actions=${html`<${OrderStatus} order=${order} />`}
      subtitle=${isAwaited(order) && 'When a delivery comes, enter how many of each it holds.'}>
      <ul class="stock-list">${order.rows.map(
        (row) => html`<li key=${row.product_id}>
          <div class="grow">
            <strong>${row.product}</strong>
            <p class="hint">${amountOf(row.received)} of ${amountOf(row.quantity, row.unit)} received, ${amountOf(row.billed)} billed
              ${row.unit_cost != null && ` · ${format.money(row.unit_cost, currency)} each`}</p>
          </div>
          ${
            isAwaited(order) &&
            html`<${Input} class="delivery-count" aria-label="Delivered: ${row.product}" ...${DECIMAL} required=${false} placeholder="0" value=${countOf(row)}
              onValue=${(value) => setCounts({ ...counts, [row.product_id]: value })} />`
          }
        </li>`,
      )}
        ${isAwaited(order) && order.status !== 'open' && html`<li><${Button} small onClick=${() => setCounts(allDue(order))}>Fill in all that is due<//></li>`}
      </ul>
    <//>
  <//>`;
}

function Waiting({ ids }) {
  return ids.map(
    (
      id,
    ) => html`<${Notice} key=${id} action=${html`<${Button} small href=${href(`approvals/${id}`)}>Review<//>`}>
      A delivery for this order is waiting for approval. Do not enter it again.<//>`,
  );
}

function MailState({ mail }) {
  if (!mail || mail.status === 'sent') return null;
  return mail.status === 'failed'
    ? html`<${Notice} tone="danger">The supplier has not got this order. ${mail.last_error}<//>`
    : html`<${Notice}>The mail to the supplier is waiting to go out. ${mail.last_error}<//>`;
}

export function PurchaseOrder({ id, currency, isOwner }) {
  const path = `api/staff/purchase-orders/${id}`;
  const one = useApi(path, { every: 5000 });
  const subtitle =
    one.data &&
    [
      one.data.supplier ?? 'No supplier',
      one.data.mailed_at &&
        (one.data.mail?.status ?? 'sent') === 'sent' &&
        `mailed ${format.ago(one.data.mailed_at)}`,
    ]
      .filter(Boolean)
      .join(' · ');
  const actions = html`<${Button} icon="download" href=${url(`${path}/export`)}>Export<//>
    ${isOwner && one.data && html`<${MailButton} order=${one.data} onSaved=${one.reload} />`}`;

  return html`<${Page} narrow title="PO-${id}" subtitle=${subtitle} back=${href('purchasing')} actions=${actions}>
    <${Loaded} of=${one}>${(order) => html`
      <${MailState} mail=${order.mail} />
      <${Waiting} ids=${order.waiting} />
      <${Delivery} order=${order} currency=${currency} isOwner=${isOwner} onSaved=${one.reload} />
      ${isOwner && html`<${Terms} order=${order} onSaved=${one.reload} />`}`}<//>
  <//>`;
}
