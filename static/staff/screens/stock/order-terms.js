// What an owner may change on a purchase order: its supplier and date, and whether it is closed.

import {
  Button,
  Card,
  confirmDialog,
  Field,
  Form,
  format,
  html,
  post,
  toast,
  useAction,
  useApi,
  useState,
} from '../../../lib/ui.js';
import { numberOrNull } from './wording.js';

const pathOf = (order) => `api/staff/purchase-orders/${order.id}`;

export const isAwaited = (order) => order.status === 'open' || order.status === 'partly_received';

export function Terms({ order, onSaved }) {
  const suppliers = useApi('api/staff/purchasing').data?.suppliers ?? [];
  const [date, setDate] = useState(order.expected_on ?? '');
  const [supplier, setSupplier] = useState(order.supplier_id ?? '');
  const change = (terms) => post(pathOf(order), terms).then(onSaved);
  const [save, busy] = useAction(
    () => change({ expected_on: date || null, supplier_id: numberOrNull(supplier) }),
    'Saved',
  );
  const [reopen, reopening] = useAction(
    () => change({ is_closed: false }),
    'The order is open again',
  );
  const [close] = useAction(async () => {
    const text = 'What has not come will no longer count as on order.';
    if (await confirmDialog({ title: `Close ${order.number}?`, text, action: 'Close the order' })) {
      await change({ is_closed: true });
    }
  });
  if (order.status === 'closed') {
    return html`<div><${Button} icon="undo" busy=${reopening} onClick=${reopen}>Reopen the order<//></div>`;
  }
  if (!isAwaited(order)) return null;

  const options = [
    ...(order.supplier_id ? [] : [{ value: '', label: 'None yet' }]),
    ...suppliers.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return html`<${Form} onSubmit=${save}>
    <${Card} footer=${html`<${Button} onClick=${close}>Close the order<//><${Button} type="submit" busy=${busy}>Save<//>`}>
      <${Field} label="Supplier" options=${options} value=${supplier} onValue=${setSupplier}
        hint=${!order.supplier_id && 'The order can be mailed once it has one. Add suppliers under Purchasing.'} />
      <${Field} label="Expected on" type="date" value=${date} onValue=${setDate}
        hint="Customers who ask for something sold out are told this date." />
    <//>
  <//>`;
}

/** A supplier may take a second mail for a second order, so that is asked about first. */
export function MailButton({ order, onSaved }) {
  const wasMailed = order.mailed_at && order.mail?.status !== 'failed';
  const again = Boolean(wasMailed) || !isAwaited(order);
  const [mail, busy] = useAction(async () => {
    const state = isAwaited(order)
      ? `was mailed ${format.ago(order.mailed_at ?? new Date())}`
      : `is already ${order.status}`;
    const text = `This order ${state}. The supplier may take it for a new one.`;
    if (
      again &&
      !(await confirmDialog({ title: `Mail ${order.number} anyway?`, text, action: 'Mail it' }))
    )
      return;
    await post(`${pathOf(order)}/mail`, { again }).then(onSaved);
    toast('The order is on its way');
  });
  return html`<${Button} icon="mail" busy=${busy} onClick=${mail}>Mail to supplier<//>`;
}
