// One purchase order: sending it, and booking what comes.

import {
  Badge,
  Button,
  Card,
  confirmDialog,
  Field,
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
import { amountOf, DECIMAL } from './wording.js';

const TONES = { open: 'info', partly_received: 'warning', received: 'success' };

export function OrderStatus({ order }) {
  return html`<${Badge} dot tone=${TONES[order.status]}>${format.label(order.status)}<//>`;
}

const isAwaited = (order) => order.status === 'open' || order.status === 'partly_received';

const dueOf = (row) => Number((row.quantity - row.received).toFixed(6));
const allDue = (order) => Object.fromEntries(order.rows.map((row) => [row.product_id, dueOf(row)]));

function Delivery({ order, currency, isOwner, onSaved }) {
  // Filled in for a first delivery only: after one is booked, a second tap must find nothing to book.
  const [counts, setCounts] = useState(order.status === 'open' ? allDue(order) : {});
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
    const { id, revision } = proposed.current;
    if (!isOwner) return navigate(`approvals/${id}`);
    await post(`api/staff/proposals/${id}/approve`, { revision }).catch((refusal) => {
      if (refusal.status >= 400 && refusal.status < 500) proposed.current = null;
      throw refusal;
    });
    proposed.current = null;
    setCounts({});
    toast('Delivery booked. Stock is updated.');
    await onSaved();
  });
  const footer = html`<strong class="grow">${order.total != null && `Total ${format.money(order.total, currency)}`}</strong>
    ${isAwaited(order) && html`<${Button} kind="primary" type="submit" icon="truck" busy=${busy} disabled=${isBlank}>${isOwner ? 'Book the delivery' : 'Send for approval'}<//>`}`;

  return html`<${Form} onSubmit=${receive}>
    <${Card} flush title="Goods" footer=${footer} actions=${html`<${OrderStatus} order=${order} />`}
      subtitle=${isAwaited(order) && 'When a delivery comes, enter how many of each it holds.'}>
      <ul class="stock-list">${order.rows.map(
        (row) => html`<li key=${row.product_id}>
          <div class="grow">
            <strong>${row.product}</strong>
            <p class="hint">${amountOf(row.received)} of ${amountOf(row.quantity, row.unit)} received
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

function Terms({ order, onSaved }) {
  const path = `api/staff/purchase-orders/${order.id}`;
  const [date, setDate] = useState(order.expected_on ?? '');
  const [save, busy] = useAction(
    () => post(path, { expected_on: date || null }).then(onSaved),
    'Date saved',
  );
  const [close] = useAction(async () => {
    const text = 'What has not come will no longer count as on order.';
    if (await confirmDialog({ title: `Close ${order.number}?`, text, action: 'Close the order' })) {
      await post(path, { is_closed: true }).then(onSaved);
    }
  });
  return html`<${Form} onSubmit=${save}>
    <${Card} footer=${html`<${Button} onClick=${close}>Close the order<//><${Button} type="submit" busy=${busy}>Save the date<//>`}>
      <${Field} label="Expected on" type="date" value=${date} onValue=${setDate}
        hint="Customers who ask for something sold out are told this date." />
    <//>
  <//>`;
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
  const [mail, mailing] = useAction(
    () => post(`${path}/mail`).then(one.reload),
    'The order is on its way',
  );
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
    ${isOwner && html`<${Button} icon="mail" busy=${mailing} onClick=${mail}>Mail to supplier<//>`}`;

  return html`<${Page} narrow title="PO-${id}" subtitle=${subtitle} back=${href('purchasing')} actions=${actions}>
    <${Loaded} of=${one}>${(order) => html`
      <${MailState} mail=${order.mail} />
      <${Delivery} order=${order} currency=${currency} isOwner=${isOwner} onSaved=${one.reload} />
      ${isOwner && isAwaited(order) && html`<${Terms} order=${order} onSaved=${one.reload} />`}`}<//>
  <//>`;
}
