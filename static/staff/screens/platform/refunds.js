// What has been asked of the platform for one order, and the owner's form for a refund.

import {
  Button,
  Card,
  confirmDialog,
  Field,
  Form,
  format,
  html,
  post,
  useAction,
  useApi,
  useState,
} from '../../../lib/ui.js';
import { Task } from './tasks.js';

function RefundForm({ path, number, refundable, currency, onChange }) {
  const [amount, setAmount] = useState('');
  const [refund, busy] = useAction(async () => {
    const sum = format.money(amount, currency);
    const isSure = await confirmDialog({
      title: `Refund ${sum}?`,
      text: `It goes back to the payment method of order ${number}, and cannot be undone. The
        customer is told once your shop confirms it. Nothing is put back in stock.`,
      action: `Refund ${sum}`,
      danger: true,
    });
    if (!isSure) return;
    await post(path, { amount: Number(amount), refundable }).finally(onChange);
    setAmount('');
  });
  return html`<${Form} class="platform-refund" onSubmit=${refund}>
    <${Field} label="Amount to refund, up to ${format.money(refundable, currency)}" type="number"
      required min="0" max=${refundable} step="any" value=${amount} onValue=${setAmount} />
    <${Button} type="submit" icon="undo" busy=${busy}>Refund<//>
  <//>`;
}

/** Nothing if there is nothing to show or do. @param {{order: any, user: {role: string}}} props */
export function Refunds({ order: { id, number }, user }) {
  const path = `api/staff/orders/${id}/refunds`;
  const { data, reload } = useApi(path, { every: 3000 });
  if (!data) return null;

  const { refunded, refundable, currency, tasks } = data;
  const isWaiting = tasks.some(({ amount, status }) => amount && status !== 'done');
  const mayRefund = user.role === 'owner' && refundable > 0 && !isWaiting;
  if (!mayRefund && !refunded && tasks.length === 0) return null;

  return html`<${Card} flush title="Refunds and changes"
    actions=${refunded > 0 && html`<strong>${format.money(refunded, currency)} refunded</strong>`}>
    ${tasks.map((task) => html`<${Task} key=${task.id} task=${task} user=${user} onChange=${reload} />`)}
    ${mayRefund && html`<${RefundForm} ...${{ path, number, refundable, currency }} onChange=${reload} />`}
  <//>`;
}
